// `spawn`: a body that no person steers.
#include "combat/health.h"

typedef struct SpawnOptions {
    FrayThingOptions thing;
    FrayValue name, team;
    double max_health;
} SpawnOptions;

typedef struct SpawnArgs {
    FrayValue options;
} SpawnArgs;

static const SpawnOptions usual = {.name = FRAY_TEXT(""), .max_health = 100};

static FrayStatus spawn(FrayCall *call)
{
    FrayHealth *health = call->self;
    FrayValue given = ((const SpawnArgs *)call->args)->options;
    const SpawnOptions *options = fray_is_nil(given) ? &usual : fray_as_record(given);
    FrayEntity npc = fray_world_spawn(health->world, call->kernel->body_kind, &options->thing);
    if (!npc.index) return FRAY_FAILED;
    *(FrayIdentity *)fray_write(call->kernel->players.identity, npc) = (FrayIdentity){options->name, options->team};
    *(FrayVitals *)fray_write(health->vitals, npc) = (FrayVitals){options->max_health, options->max_health};
    if (options->max_health != usual.max_health) fray_health_set_most(health, npc, options->max_health);
    call->result = fray_entity(npc);
    return FRAY_OK;
}

static const FrayField option_fields[] = {
    FRAY_THING_FIELDS,
    {FRAY_FIELD(SpawnOptions, name, &fray_type_player_name)},
    {FRAY_FIELD(SpawnOptions, team, FRAY_OPTIONAL(&fray_type_int))},
    {FRAY_FIELD(SpawnOptions, max_health, &fray_type_max_health)},
};
static const FrayField parameters[] = {
    {FRAY_FIELD(SpawnArgs, options,
                FRAY_OPTIONAL(FRAY_TYPE(FRAY_RECORD_OF(SpawnOptions, option_fields), .defaults = &usual)))},
};

static const FrayFunctionDef spawn_def = {
    .name = "spawn",
    .signature = FRAY_TYPE(FRAY_CALLBACK_OF(SpawnArgs, parameters), .element = &fray_type_player),
    .fn = spawn,
    .help = "Makes an NPC",
};

void fray_npcs_declare(FrayModule *module)
{
    fray_declare_function(module, &spawn_def);
}
