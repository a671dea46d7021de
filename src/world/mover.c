// The one mover, for people and NPCs: walking, jumping and flying over flat ground.
#include "base/vec3.h"
#include "world/world.h"

static const float WALK_SPEED = 5, SPRINT_SPEED = 8, JUMP_SPEED = 7, GRAVITY = 20, TERMINAL_SPEED = 60;
static const float HARMLESS_LANDING_SPEED = 14, DAMAGE_PER_SPEED = 6;

static const FrayType move_mode = {.kind = FRAY_TYPE_ENUM,
                                   .choices = FRAY_ITEMS(const char *, "walk", "fly", "frozen")};

static const FrayField motion_fields[] = {
    {FRAY_FIELD(FrayMotion, mode, &move_mode), .hidden = true},
    {FRAY_FIELD(FrayMotion, rising, FRAY_NUMBER_IN(-1000, 1000)), .hidden = true},
    {FRAY_FIELD(FrayMotion, goal, &fray_type_vector), .hidden = true},
    {FRAY_FIELD(FrayMotion, has_goal, &fray_type_bool), .hidden = true},
    {FRAY_FIELD(FrayMotion, collide, &fray_type_bool), .hidden = true},
    {FRAY_FIELD(FrayMotion, inert, &fray_type_bool), .hidden = true},
};
static const FrayType motion_row = {FRAY_RECORD_OF(FrayMotion, motion_fields),
                                    .defaults = &(const FrayMotion){.collide = true}};

static const FrayField fell_fields[] = {
    {FRAY_FIELD(FrayFell, player, &fray_type_player)},
    {FRAY_FIELD(FrayFell, amount, &fray_type_amount)},
};
static const FrayType fell_payload = {FRAY_RECORD_OF(FrayFell, fell_fields)};

static void land(FrayWorld *world, FrayEntity body, float speed)
{
    FrayFell fell = {body, (speed - HARMLESS_LANDING_SPEED) * DAMAGE_PER_SPEED};
    if (fell.amount <= 0 || fray_emit(world->fell, &fell) != FRAY_OK) return;
    if (world->harm && fray_exists(world->kernel, fell.player) &&
        fray_call(world->harm, &fell, NULL) == FRAY_FAILED)
        fray_report(world->kernel);
}

static float limited(float metres)
{
    return fminf(fmaxf(metres, (float)fray_type_position.min), (float)fray_type_position.max);
}

void fray_world_step(FrayWorld *world, FrayEntity body, FrayInput input)
{
    FrayMotion motion = *(const FrayMotion *)fray_read(world->motion, body);
    if (motion.mode == FRAY_MOVE_FROZEN) return;
    if (motion.inert) input = (FrayInput){0};
    float dt = (float)world->kernel->tick_seconds, rising = 0, landing = 0;
    FrayVec3 from = fray_world_position(world, body);
    FrayVec3 wish = {input.move_x, motion.mode == FRAY_MOVE_FLY ? input.jump ? 1 : input.move_y : 0, input.move_z};
    FrayVec3 to = fray_vec3_add(from, fray_vec3_scale(wish, (input.sprint ? SPRINT_SPEED : WALK_SPEED) * dt));

    bool grounded = motion.collide && from.y <= 0;
    if (motion.mode == FRAY_MOVE_WALK && (!grounded || input.jump)) {
        float before = grounded ? JUMP_SPEED : motion.rising;
        rising = fmaxf(before - GRAVITY * dt, -TERMINAL_SPEED);
        to.y += (before + rising) / 2 * dt; // The mean speed, so that a jump is as high at any tick rate.
        if (motion.collide && to.y <= 0) landing = sqrtf(before * before + 2 * GRAVITY * from.y);
    }
    if (motion.collide && to.y <= 0) to.y = rising = 0;
    to = (FrayVec3){limited(to.x), limited(to.y), limited(to.z)};

    // A body at rest writes nothing, and so costs nothing further.
    if (rising != motion.rising) ((FrayMotion *)fray_write(world->motion, body))->rising = rising;
    if (!fray_vec3_equal(from, to)) ((FrayPlace *)fray_write(world->place, body))->position = to;
    if (wish.x != 0 || wish.z != 0) fray_world_face(world, body, fray_vec3_heading(wish));
    if (landing > 0) land(world, body, fminf(landing, TERMINAL_SPEED));
}

static FrayInput steer(FrayWorld *world, FrayEntity npc)
{
    const FrayMotion *motion = fray_read(world->motion, npc);
    if (!motion->has_goal) return (FrayInput){0};
    FrayVec3 way = fray_vec3_sub(motion->goal, fray_world_position(world, npc));
    if (motion->mode != FRAY_MOVE_FLY) way.y = 0;
    float stride = WALK_SPEED * (float)world->kernel->tick_seconds, distance = fray_vec3_length(way);
    if (distance <= stride && motion->mode != FRAY_MOVE_FROZEN)
        ((FrayMotion *)fray_write(world->motion, npc))->has_goal = false;
    way = fray_vec3_scale(way, 1 / fmaxf(distance, stride));
    return (FrayInput){.move_x = way.x, .move_y = way.y, .move_z = way.z};
}

static void move_npcs(void *self)
{
    FrayWorld *world = self;
    FrayKernel *kernel = world->kernel;
    FRAY_EACH (kind, kernel->kinds) {
        if (*kind == kernel->player_kind || !fray_kind_is(*kind, kernel->body_kind)) continue;
        for (FrayEntity npc = {0}; (npc = fray_store_next(&kernel->store, *kind, npc)).index;)
            fray_world_step(world, npc, steer(world, npc));
    }
}

void fray_world_teleport(FrayWorld *world, FrayEntity body, FrayVec3 position)
{
    ((FrayPlace *)fray_write(world->place, body))->position = position;
    ((FrayMotion *)fray_write(world->motion, body))->rising = 0;
}

typedef struct PlaceArgs {
    FrayEntity entity;
    FrayVec3 at;
} PlaceArgs;

typedef struct MovementOptions {
    FrayValue mode, collide;
} MovementOptions;

typedef struct MovementArgs {
    FrayEntity body;
    FrayValue options;
} MovementArgs;

static FrayStatus teleport(FrayCall *call)
{
    const PlaceArgs *args = call->args;
    fray_world_teleport(call->self, args->entity, args->at);
    return FRAY_OK;
}

static FrayStatus move_to(FrayCall *call)
{
    FrayWorld *world = call->self;
    const PlaceArgs *args = call->args;
    if (fray_is_person(call->kernel, args->entity))
        return fray_fail(call->kernel, "people steer themselves: use teleport");
    if (!fray_kind_is(fray_kind_of(call->kernel, args->entity), call->kernel->body_kind)) {
        ((FrayPlace *)fray_write(world->place, args->entity))->position = args->at;
        return FRAY_OK;
    }
    FrayMotion *motion = fray_write(world->motion, args->entity);
    motion->goal = args->at;
    motion->has_goal = true;
    return FRAY_OK;
}

static FrayStatus set_movement(FrayCall *call)
{
    const MovementArgs *args = call->args;
    const MovementOptions *options = fray_as_record(args->options);
    FrayMotion *motion = fray_write(((FrayWorld *)call->self)->motion, args->body);
    if (!fray_is_nil(options->mode)) motion->mode = (int32_t)options->mode.integer;
    if (!fray_is_nil(options->collide)) motion->collide = options->collide.integer;
    motion->rising = 0;
    return FRAY_OK;
}

static const FrayField teleport_parameters[] = {
    {FRAY_FIELD(PlaceArgs, entity, &fray_type_player)},
    {FRAY_FIELD(PlaceArgs, at, &fray_type_position)},
};
static const FrayField move_to_parameters[] = {
    {FRAY_FIELD(PlaceArgs, entity, &fray_type_entity)},
    {FRAY_FIELD(PlaceArgs, at, &fray_type_position)},
};
static const FrayField movement_fields[] = {
    {FRAY_FIELD(MovementOptions, mode, FRAY_OPTIONAL(&move_mode))},
    {FRAY_FIELD(MovementOptions, collide, FRAY_OPTIONAL(&fray_type_bool))},
};
static const FrayField movement_parameters[] = {
    {FRAY_FIELD(MovementArgs, body, &fray_type_player)},
    {FRAY_FIELD(MovementArgs, options, FRAY_TYPE(FRAY_RECORD_OF(MovementOptions, movement_fields)))},
};

static const FrayFunctionDef functions[] = {
    {.name = "teleport",
     .method_of = "body",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(PlaceArgs, teleport_parameters)),
     .fn = teleport,
     .help = "Puts a player somewhere, at rest"},
    {.name = "move_to",
     .method_of = "entity",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(PlaceArgs, move_to_parameters)),
     .fn = move_to,
     .help = "Has an NPC walk to a place; anything else is simply put there"},
    {.name = "set_movement",
     .method_of = "body",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(MovementArgs, movement_parameters)),
     .fn = set_movement,
     .help = "Has a player walk, fly or stay frozen"},
};

void fray_mover_declare(FrayModule *module)
{
    FrayWorld *world = module->self;
    world->motion = fray_declare_table(module, &(FrayTableDef){.kind = "body", .row = &motion_row});
    world->fell = fray_declare_event(module, &(FrayEventDef){.name = "fell", .payload = &fell_payload});
    FRAY_DECLARE_FUNCTIONS(module, functions);
    fray_declare_system(module, FRAY_STAGE_MOVE, move_npcs);
}
