// A sweep is a ball, or a blade that turns through an arc, which strikes each player that it passes once. No client
// is shown it.
#include "combat/hits.h"
#include "world/mover.h"
#include "world/queries.h"

/// A blade is tested at least this often as it turns, in degrees.
static const float ARC_STEP = 5;
/// It stops this many metres short of a solid, so that it sees nothing beyond.
static const float WALL_GAP = 0.05F;

typedef struct Sweep {
    FrayValue name, on_hit, victims, way;
    FrayVec3 last;      // Where it was when last tested.
    FrayEntity carrier; // Then, with its count of teleports.
    int32_t teleports;
    float radius, reach, arc;
    double damage, began, duration, progress;
} Sweep;

typedef struct Options {
    FrayThingOptions thing;
    Sweep sweep;
    FrayValue at;
} Options;

static void strike_all(FrayHits *hits, FrayEntity entity, const FrayVolume *rod)
{
    FrayWorld *world = hits->world;
    FrayFilter filter = {hits->kernel->body_kind, fray_owner_of(hits->kernel, entity)};
    FrayValue touched = fray_volume_find(world, rod, &filter);
    for (uint32_t i = 0; i < fray_list_count(touched) && fray_exists(hits->kernel, entity); i++) {
        FrayEntity victim = fray_list_item(touched, i).entity;
        Sweep sweep = *(const Sweep *)fray_read(hits->sweeps, entity);
        if (!fray_health_is_alive(hits->health, victim) || fray_list_holds(sweep.victims, victim)) continue;
        FrayVec3 feet = fray_world_position(world, victim);
        FrayGap gap = fray_segments_gap(rod->centre, fray_vec3_add(rod->centre, rod->forward),
                                        fray_spine_start(feet), fray_spine_end(feet));
        if (!fray_world_can_see(world, sweep.reach > 0 ? rod->centre : gap.on_first, victim)) continue;
        ((Sweep *)fray_write(hits->sweeps, entity))->victims =
            fray_list_with(&hits->kernel->heap, sweep.victims, fray_entity(victim));
        FrayVec3 normal = fray_vec3_unit(fray_vec3_sub(gap.on_first, gap.on_second));
        fray_strike(hits,
                    (FrayHit){FRAY_HIT_SWEEP, sweep.name, victim, fray_owner_of(hits->kernel, entity), entity,
                              .amount = sweep.damage,
                              .position = fray_vec3_along(gap.on_second, normal, FRAY_BODY_RADIUS),
                              .normal = normal},
                    sweep.on_hit);
    }
}

static void advance(FrayHits *hits, FrayEntity entity)
{
    FrayWorld *world = hits->world;
    Sweep before = *(const Sweep *)fray_read(hits->sweeps, entity);
    bool is_over = fray_is_due(hits->kernel, before.began + before.duration);
    double progress = is_over ? 1 : (hits->kernel->now - before.began) / before.duration;
    FrayVec3 position = fray_world_position(world, entity);
    if (!fray_is_nil(before.way)) {
        FrayVec3 way = fray_vec3_scale(fray_as_vector(before.way), (float)(progress - before.progress));
        float share = fray_level_cast(fray_level_now(world), position, way, 0).share;
        is_over |= share < 1;
        position =
            fray_vec3_along(position, way, share < 1 ? fray_max(share - WALL_GAP / fray_vec3_length(way), 0) : 1);
    }
    ((FrayPlace *)fray_write(world->place, entity))->position = position;
    Sweep *sweep = fray_write(hits->sweeps, entity);
    sweep->last = position;
    sweep->progress = progress;
    sweep->carrier = ((const FrayAttachment *)fray_read(world->attachment, entity))->carrier;
    sweep->teleports =
        fray_exists(hits->kernel, sweep->carrier) ? fray_stance_of(world, sweep->carrier)->teleports : 0;
    if (!fray_same_entity(sweep->carrier, before.carrier) || sweep->teleports != before.teleports)
        before.last = position;

    FrayVec3 moved = fray_vec3_sub(position, before.last);
    float turned = before.arc * (float)(progress - before.progress);
    float first = fray_world_facing(world, entity) + before.arc * (float)(before.progress - 0.5);
    int places =
        1 + (int)fray_min(fray_max(fabsf(turned) / ARC_STEP, fray_vec3_length(moved) / FRAY_BODY_RADIUS), 256);
    if (before.reach == 0)
        strike_all(hits, entity, &(FrayVolume){FRAY_VOLUME_ROD, before.last, moved, .radius = before.radius});
    for (int i = 0; before.reach > 0 && i <= places && fray_exists(hits->kernel, entity); i++) {
        float share = (float)i / (float)places;
        FrayVec3 blade = fray_vec3_scale(fray_vec3_of_heading(first + turned * share), before.reach);
        strike_all(hits, entity,
                   &(FrayVolume){FRAY_VOLUME_ROD, fray_vec3_along(before.last, moved, share), blade,
                                 .radius = before.radius});
    }
    if (is_over) fray_store_remove(&hits->kernel->store, entity);
}

static void advance_all(void *self)
{
    FrayHits *hits = self;
    const FrayStore *store = &hits->kernel->store;
    // One that a hit makes waits for the next tick, so that a chain of them cannot hold up this one.
    uint32_t count = hits->sweeps->users.count;
    for (FrayEntity entity = {0}; count-- && (entity = fray_store_next(store, hits->world->sweep, entity)).index;)
        advance(hits, entity);
}

// With no position, it goes with its owner, at the height of their chest.
static FrayStatus sweep(FrayCall *call)
{
    FrayHits *hits = call->self;
    FrayWorld *world = hits->world;
    Options options = *(const Options *)fray_as_record(*(const FrayValue *)call->args);
    FrayEntity owner = options.thing.owner;
    bool is_carried = fray_is_nil(options.at);
    if (is_carried && !owner.index)
        return fray_fail(call->kernel, "give a position, or an owner for it to go with");
    FrayVec3 chest = {0, FRAY_BODY_HEIGHT * 0.6F, 0};
    options.thing.position =
        is_carried ? fray_vec3_add(fray_world_position(world, owner), chest) : fray_as_vector(options.at);
    if (is_carried) options.thing.facing = fray_world_facing(world, owner);
    options.thing.read_by = call->kernel->groups.built_in[FRAY_GROUP_CONFIG];
    FrayEntity entity = fray_world_spawn(world, hits->world->sweep, &options.thing);
    if (!entity.index) return FRAY_FAILED;
    Sweep *row = fray_write(hits->sweeps, entity);
    *row = options.sweep;
    row->last = options.thing.position;
    row->began = call->kernel->now;
    if (!fray_is_nil(row->way))
        row->way = fray_vector(fray_vec3_sub(fray_as_vector(row->way), row->last));
    else if (is_carried) {
        row->carrier = owner;
        row->teleports = fray_stance_of(world, owner)->teleports;
        *(FrayAttachment *)fray_write(world->attachment, entity) = (FrayAttachment){owner, chest};
    }
    call->result = fray_entity(entity);
    return FRAY_OK;
}

static const FrayType length = {.kind = FRAY_TYPE_NUMBER, .has_min = true, .min = 0, .has_max = true, .max = 1000};
static const FrayType arc = {.kind = FRAY_TYPE_NUMBER, .has_min = true, .min = -3600, .has_max = true, .max = 3600};

#define KEPT(member, type) FRAY_FIELD_AS("sweep_" #member, Sweep, member, type), .hidden = true
static const FrayField sweep_fields[] = {
    {KEPT(name, FRAY_OPTIONAL(&fray_type_string))},
    {KEPT(on_hit, FRAY_OPTIONAL(&fray_type_on_hit)), .transient = true},
    {KEPT(victims, FRAY_OPTIONAL(FRAY_LIST_OF(&fray_type_player)))},
    {KEPT(way, FRAY_OPTIONAL(&fray_type_vector))},
    {KEPT(last, &fray_type_vector)},
    {KEPT(carrier, FRAY_OPTIONAL(&fray_type_player))},
    {KEPT(teleports, FRAY_INT_IN(0, 63))},
    {KEPT(radius, &length)},
    {KEPT(reach, &length)},
    {KEPT(arc, &arc)},
    {KEPT(damage, &fray_type_amount)},
    {KEPT(began, &fray_type_number)},
    {KEPT(duration, &fray_type_seconds)},
    {KEPT(progress, &fray_type_number)},
};
static const FrayType sweep_row = {FRAY_RECORD_OF(Sweep, sweep_fields)};

#define GIVEN(member, type) FRAY_FIELD_AS(#member, Options, sweep.member, type)
static const FrayField option_fields[] = {
    {FRAY_FIELD_AS("position", Options, at, FRAY_OPTIONAL(&fray_type_position))},
    {FRAY_FIELD(FrayThingOptions, facing, &fray_type_number)},
    {FRAY_FIELD(FrayThingOptions, owner, FRAY_OPTIONAL(&fray_type_player))},
    {FRAY_FIELD_AS("to", Options, sweep.way, FRAY_OPTIONAL(&fray_type_position))},
    {GIVEN(name, FRAY_OPTIONAL(&fray_type_string))},
    {GIVEN(on_hit, FRAY_OPTIONAL(&fray_type_on_hit))},
    {GIVEN(radius, &length)},
    {GIVEN(reach, &length)},
    {GIVEN(arc, &arc)},
    {GIVEN(damage, &fray_type_amount)},
    {GIVEN(duration, &fray_type_seconds)},
};

static const FrayFunctionDef sweep_def = {
    .name = "sweep",
    .signature = FRAY_OF_OPTIONS(
        &fray_type_entity, FRAY_TYPE(FRAY_RECORD_OF(Options, option_fields),
                                     .defaults = &(const Options){.sweep = {.radius = 0.5F, .duration = 0.25}})),
    .fn = sweep,
    .help = "Makes a ball or a turning blade that hits each player it passes, once",
};

void fray_sweeps_declare(FrayModule *module)
{
    FrayHits *hits = module->self;
    hits->world->sweep = fray_declare_kind(module, "sweep", module->kernel->entity_kind);
    hits->sweeps = fray_declare_table(module, &(FrayTableDef){.kind = "engine.sweep", .row = &sweep_row});
    fray_declare_function(module, &sweep_def);
    fray_declare_system(module, FRAY_STAGE_CAST, advance_all);
}
