// A hazard is a zone that strikes whoever is in it, once a period.
#include "combat/hits.h"
#include "world/zones.h"

typedef struct Hazard {
    double damage;
    FrayValue on_hit;
} Hazard;

typedef struct Options {
    FrayZoneOptions zone;
    Hazard hazard;
    double period;
    FrayValue duration;
} Options;

typedef struct Args {
    FrayValue name, options;
} Args;

static FrayStatus burn(FrayCall *call)
{
    FrayHits *hits = call->self;
    FrayEntity zone = *(const FrayEntity *)call->args;
    Hazard hazard = *(const Hazard *)fray_read(hits->hazards, zone);
    FrayValue victims = fray_zone_occupants(hits->world, zone);
    for (uint32_t i = 0; i < fray_list_count(victims) && fray_exists(call->kernel, zone); i++) {
        FrayEntity victim = fray_list_item(victims, i).entity, by = fray_owner_of(call->kernel, zone);
        if (!fray_health_is_alive(hits->health, victim) || fray_same_entity(victim, by)) continue;
        fray_strike(hits,
                    (FrayHit){FRAY_HIT_HAZARD, fray_zone_name(hits->world, zone), victim, by, zone,
                              .amount = hazard.damage, .position = fray_world_position(hits->world, victim),
                              .normal = {0, 1, 0}},
                    hazard.on_hit);
    }
    return FRAY_OK;
}

static FrayStatus hazard(FrayCall *call)
{
    FrayHits *hits = call->self;
    const Args *args = call->args;
    const Options *options = fray_as_record(args->options);
    FrayEntity zone = fray_zone_create(hits->world, args->name, &options->zone);
    if (!zone.index || !fray_timer_start(hits->burn, zone, options->period, options->period).index)
        return FRAY_FAILED;
    *(Hazard *)fray_write(hits->hazards, zone) = options->hazard;
    call->result = fray_entity(zone);
    // It lasts a moment longer, so that a strike that falls due just as it ends still lands.
    return fray_is_nil(options->duration) ||
                   fray_timer_start(hits->expire, zone, options->duration.number + 5e-7, 0).index
               ? FRAY_OK
               : FRAY_FAILED;
}

static const FrayField hazard_fields[] = {
    {FRAY_FIELD_AS("hazard_damage", Hazard, damage, &fray_type_amount), .hidden = true},
    {FRAY_FIELD_AS("hazard_on_hit", Hazard, on_hit, FRAY_OPTIONAL(&fray_type_on_hit)), .hidden = true,
     .transient = true},
};
static const FrayType hazard_row = {FRAY_RECORD_OF(Hazard, hazard_fields)};
static const FrayField option_fields[] = {
    FRAY_ZONE_FIELDS,
    {FRAY_FIELD_AS("damage", Options, hazard.damage, &fray_type_amount)},
    {FRAY_FIELD_AS("on_hit", Options, hazard.on_hit, FRAY_OPTIONAL(&fray_type_on_hit))},
    {FRAY_FIELD(Options, period, FRAY_NUMBER_IN(0.01, 3600))},
    {FRAY_FIELD(Options, duration, FRAY_OPTIONAL(&fray_type_seconds))},
};
static const FrayField parameters[] = {
    {FRAY_FIELD(Args, name, &fray_type_zone_name)},
    {FRAY_FIELD(Args, options,
                FRAY_TYPE(FRAY_RECORD_OF(Options, option_fields), .defaults = &(const Options){.period = 0.5}))},
};

static const FrayFunctionDef hazard_def = {
    .name = "hazard",
    .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Args, parameters), .element = &fray_type_zone),
    .fn = hazard,
    .help = "Makes a zone that hits whoever is in it, once a period",
};
static const FrayFunctionDef burn_def = {.name = "burn", .signature = &fray_type_timed, .fn = burn, .hidden = true};

void fray_hazards_declare(FrayModule *module)
{
    FrayHits *hits = module->self;
    hits->hazards = fray_declare_table(module, &(FrayTableDef){.kind = "engine.zone", .row = &hazard_row});
    hits->burn = fray_declare_function(module, &burn_def);
    fray_declare_function(module, &hazard_def);
}
