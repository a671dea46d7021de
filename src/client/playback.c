// Where things were over the last few ticks, so that they can be drawn between two of them.
#include "base/vec3.h"
#include "client/parts.h"

enum { TRAIL_LENGTH = 32 };
/// Metres a second. Whatever covers more in a tick was put there, and is not drawn on the way.
static const float TOP_SPEED = 90;

typedef struct Pose {
    uint64_t tick;
    FrayVec3 position;
    float facing;
} Pose;

/// Only what has moved has more than its first pose.
typedef struct Trail {
    uint32_t generation, count; // The newest pose is at (count - 1) % TRAIL_LENGTH.
    Pose first, *poses;
} Trail;

struct FrayPlayback {
    FrayWorld *world;
    FrayWatcher *watcher;
    FRAY_ARRAY(Trail) trails;
};

static const Pose *pose_at(const Trail *trail, uint32_t number)
{
    return trail->count > 1 ? &trail->poses[number % TRAIL_LENGTH] : &trail->first;
}

static void record(FrayPlayback *playback, FrayEntity entity, uint64_t tick)
{
    Trail *trail = &playback->trails.items[entity.index];
    Pose pose = {tick, fray_world_position(playback->world, entity),
                 (float)((const FrayFacing *)fray_read(playback->world->facing, entity))->facing};
    if (trail->generation != entity.generation || !trail->count) {
        *trail = (Trail){.generation = entity.generation, .count = 1, .first = pose, .poses = trail->poses};
        return;
    }
    if (pose_at(trail, trail->count - 1)->tick == tick) return;
    if (!trail->poses) trail->poses = fray_alloc(TRAIL_LENGTH * sizeof(Pose));
    if (trail->count == 1) trail->poses[0] = trail->first;
    trail->poses[trail->count++ % TRAIL_LENGTH] = pose;
}

void fray_playback_record(FrayPlayback *playback, uint64_t tick)
{
    for (FrayChange change; fray_watcher_take(playback->watcher, &change);) {
        FRAY_RESERVE(playback->trails, change.slot + 1);
        FrayEntity entity = fray_store_at(&playback->world->kernel->store, change.slot);
        const FrayRow *place = fray_row(playback->world->place, change.slot);
        if (entity.index && place && place->received)
            record(playback, entity, tick);
        else
            playback->trails.items[change.slot].count = 0;
    }
}

void fray_playback_pose(const FrayPlayback *playback, FrayEntity entity, double tick, FraySceneItem *item)
{
    const Trail *trail = &playback->trails.items[entity.index];
    uint32_t oldest = trail->count - FRAY_MIN(trail->count, TRAIL_LENGTH), number = trail->count - 1;
    while (number > oldest && (double)pose_at(trail, number)->tick > tick) number--;
    const Pose *from = pose_at(trail, number), *to = pose_at(trail, FRAY_MIN(number + 1, trail->count - 1));
    // Nothing is sent of what stands still, so each move took only the tick that it arrived in.
    float share = (float)fmin(fmax(tick - (double)to->tick + 1, 0), 1);
    if (fray_vec3_length(fray_vec3_sub(to->position, from->position)) >
        TOP_SPEED * playback->world->kernel->tick_seconds)
        share = floorf(share);
    item->position = fray_vec3_lerp(from->position, to->position, share);
    item->facing = from->facing + remainderf(to->facing - from->facing, 360) * share;
}

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    FrayPlayback *playback = module->self;
    playback->world = fray_module_state(module->kernel, &fray_world_module);
    playback->watcher = fray_store_add_watcher(&module->kernel->store);
    fray_watcher_follow(playback->watcher, playback->world->place);
    fray_watcher_follow(playback->watcher, playback->world->facing);
}

static void destroy(void *self)
{
    FrayPlayback *playback = self;
    for (uint32_t slot = 0; slot < playback->trails.capacity; slot++) free(playback->trails.items[slot].poses);
    free(playback->trails.items);
}

const FrayModuleDef fray_playback_module = {
    .name = "playback", .size = sizeof(FrayPlayback), .declare = declare, .destroy = destroy};
