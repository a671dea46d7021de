// `move_to`: an NPC walks straight to its goal.
#include "world/navigation.h"

typedef struct Goal {
    FrayVec3 goal;
    bool has_goal;
} Goal;

typedef struct Navigation {
    FrayWorld *world;
    FrayTable *goals;
} Navigation;

static FrayInput steer(void *context, FrayEntity npc)
{
    Navigation *navigation = context;
    FrayWorld *world = navigation->world;
    const Goal *goal = fray_read(navigation->goals, npc);
    const FrayGait *gait = fray_gait_of(world, npc);
    if (!goal->has_goal) return (FrayInput){0};
    FrayVec3 way = fray_vec3_sub(goal->goal, fray_world_position(world, npc));
    if (gait->mode != FRAY_MOVE_FLY) way.y = 0;
    float stride = gait->walk_speed * (float)world->kernel->tick_seconds, distance = fray_vec3_length(way);
    if (distance <= stride && gait->mode != FRAY_MOVE_FROZEN)
        ((Goal *)fray_write(navigation->goals, npc))->has_goal = false;
    way = fray_vec3_scale(way, 1 / fmaxf(fmaxf(distance, stride), 1e-6F));
    return (FrayInput){.move_x = way.x, .move_y = way.y, .move_z = way.z};
}

typedef struct Args {
    FrayEntity entity;
    FrayVec3 at;
} Args;

static FrayStatus move_to(FrayCall *call)
{
    Navigation *navigation = call->self;
    const Args *args = call->args;
    if (fray_is_person(call->kernel, args->entity))
        return fray_fail(call->kernel, "people steer themselves: use teleport");
    if (fray_is_body(call->kernel, args->entity))
        *(Goal *)fray_write(navigation->goals, args->entity) = (Goal){args->at, true};
    else
        ((FrayPlace *)fray_write(navigation->world->place, args->entity))->position = args->at;
    return FRAY_OK;
}

static const FrayField goal_fields[] = {{FRAY_FIELD(Goal, goal, &fray_type_vector), .hidden = true},
                                        {FRAY_FIELD(Goal, has_goal, &fray_type_bool), .hidden = true}};
static const FrayType goal_row = {FRAY_RECORD_OF(Goal, goal_fields)};
static const FrayField parameters[] = {{FRAY_FIELD(Args, entity, &fray_type_entity)},
                                       {FRAY_FIELD(Args, at, &fray_type_position)}};
static const FrayFunctionDef move_to_def = {.name = "move_to",
                                            .method_of = "entity",
                                            .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Args, parameters)),
                                            .fn = move_to,
                                            .help =
                                                "Has an NPC walk to a place; anything else is simply put there"};

static void declare(FrayModule *module, const void *options)
{
    (void)options;
    Navigation *navigation = module->self;
    navigation->world = fray_module_state(module->kernel, &fray_world_module);
    navigation->goals = fray_declare_table(module, &(FrayTableDef){.kind = "body", .row = &goal_row});
    navigation->world->mover->steer = steer;
    navigation->world->mover->navigator = navigation;
    fray_declare_function(module, &move_to_def);
}

const FrayModuleDef fray_navigation_module = {.name = "navigation", .size = sizeof(Navigation), .declare = declare};
