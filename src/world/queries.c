// Asking about space: `nearby`, `raycast` and the `within` group.
#include "base/vec3.h"
#include "world/world.h"

typedef struct NearbyArgs {
    FrayVec3 position;
    float radius;
} NearbyArgs;

typedef struct Neighbour {
    float distance;
    FrayEntity entity;
} Neighbour;

static int nearest_first(const void *left, const void *right)
{
    const Neighbour *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    return a->entity.index < b->entity.index ? -1 : 1;
}

// A client has no place for a person whose body it is not shown.
static bool is_placed(const FrayWorld *world, FrayEntity entity)
{
    const FrayRow *row = fray_row(world->place, entity.index);
    return !world->kernel->def.is_client || (row && row->received);
}

static FrayStatus nearby(FrayCall *call)
{
    FrayWorld *world = call->self;
    const NearbyArgs *args = call->args;
    fray_observe_counter(call->kernel, &call->kernel->tick);
    FrayEntities found = {0};
    fray_space_gather(world, args->position, args->radius, &found);
    Neighbour *neighbours = fray_alloc(found.count * sizeof *neighbours);
    uint32_t count = 0;
    FRAY_EACH (entity, found)
        if (is_placed(world, *entity))
            neighbours[count++] = (Neighbour){
                fray_vec3_length(fray_vec3_sub(fray_world_position(world, *entity), args->position)), *entity};
    qsort(neighbours, count, sizeof *neighbours, nearest_first);
    FrayList *list = fray_list_create(&call->kernel->heap, count);
    for (uint32_t i = 0; i < count; i++) list->items[i] = fray_entity(neighbours[i].entity);
    call->result = fray_object(list);
    free(neighbours);
    free(found.items);
    return FRAY_OK;
}

typedef struct RayArgs {
    FrayVec3 from, to;
} RayArgs;

typedef struct Hit {
    FrayVec3 position, normal;
    FrayEntity entity;
} Hit;

static const FrayField hit_fields[] = {
    {FRAY_FIELD(Hit, position, &fray_type_vector)},
    {FRAY_FIELD(Hit, normal, &fray_type_vector)},
    {FRAY_FIELD(Hit, entity, FRAY_OPTIONAL(&fray_type_entity))},
};
static const FrayType hit_type = {FRAY_RECORD_OF(Hit, hit_fields)};

// How far along a unit ray it enters a sphere at the origin; infinite if it does not.
static float enter_sphere(FrayVec3 from, FrayVec3 direction)
{
    float speed = fray_vec3_dot(direction, direction);
    if (speed == 0) return INFINITY;
    float closest = -fray_vec3_dot(from, direction) / speed;
    FrayVec3 miss = fray_vec3_add(from, fray_vec3_scale(direction, closest));
    float depth = FRAY_BODY_RADIUS * FRAY_BODY_RADIUS - fray_vec3_dot(miss, miss);
    float distance = depth >= 0 ? closest - sqrtf(depth / speed) : -1;
    return distance >= 0 ? distance : INFINITY;
}

static FrayVec3 from_spine(FrayVec3 from_feet)
{
    from_feet.y -= fminf(fmaxf(from_feet.y, FRAY_BODY_RADIUS), FRAY_BODY_HEIGHT - FRAY_BODY_RADIUS);
    return from_feet;
}

// A capsule is two spheres and the upright cylinder between them, which is a sphere seen from above.
static float enter_body(FrayVec3 from, FrayVec3 direction)
{
    if (fray_vec3_length(from_spine(from)) <= FRAY_BODY_RADIUS)
        return INFINITY; // A ray leaves its caster's own body.
    float side = enter_sphere((FrayVec3){from.x, 0, from.z}, (FrayVec3){direction.x, 0, direction.z});
    float height = from.y + direction.y * side;
    if (height >= FRAY_BODY_RADIUS && height <= FRAY_BODY_HEIGHT - FRAY_BODY_RADIUS) return side;
    return fminf(enter_sphere((FrayVec3){from.x, from.y - FRAY_BODY_RADIUS, from.z}, direction),
                 enter_sphere((FrayVec3){from.x, from.y - FRAY_BODY_HEIGHT + FRAY_BODY_RADIUS, from.z}, direction));
}

static bool ground_between(FrayVec3 from, FrayVec3 to)
{
    return from.y >= 0 && to.y <= 0 && from.y != to.y;
}

static FrayStatus raycast(FrayCall *call)
{
    FrayWorld *world = call->self;
    const RayArgs *ray = call->args;
    fray_observe_counter(call->kernel, &call->kernel->tick);
    FrayVec3 way = fray_vec3_sub(ray->to, ray->from), direction = fray_vec3_unit(way);
    float length = fray_vec3_length(way),
          nearest = ground_between(ray->from, ray->to) ? -ray->from.y / direction.y : INFINITY;
    Hit hit = {.normal = {0, 1, 0}};
    FrayEntities found = {0};
    fray_space_gather(world, fray_vec3_lerp(ray->from, ray->to, 0.5F), length / 2 + FRAY_BODY_HEIGHT, &found);
    FRAY_EACH (entity, found) {
        if (!fray_kind_is(fray_kind_of(call->kernel, *entity), call->kernel->body_kind) ||
            !is_placed(world, *entity))
            continue;
        FrayVec3 from = fray_vec3_sub(ray->from, fray_world_position(world, *entity));
        float distance = enter_body(from, direction);
        if (distance > length || distance >= nearest) continue;
        nearest = distance;
        hit.entity = *entity;
        hit.normal = fray_vec3_unit(from_spine(fray_vec3_add(from, fray_vec3_scale(direction, distance))));
    }
    free(found.items);
    if (isinf(nearest)) return FRAY_OK;
    hit.position = fray_vec3_add(ray->from, fray_vec3_scale(direction, nearest));
    if (!hit.entity.index) hit.position.y = 0;
    call->result = fray_object(fray_record_create(&call->kernel->heap, &hit_type, &hit));
    return FRAY_OK;
}

typedef struct Within {
    float metres;
    FrayValue options;
} Within;

typedef struct WithinOptions {
    bool line_of_sight;
} WithinOptions;

static void pick_within(void *self, FrayValue arguments, FraySubject subject, uint64_t *picked)
{
    const FrayWorld *world = self;
    const FrayKernel *kernel = world->kernel;
    const Within *within = fray_as_record(arguments);
    const WithinOptions *options = fray_as_record(within->options);
    if (!fray_exists(kernel, subject.entity)) return;
    FrayVec3 centre = fray_world_position(world, subject.entity);
    FRAY_EACH (player, kernel->players.list) {
        FrayVec3 feet = fray_world_position(world, *player);
        bool blocked = options && options->line_of_sight && (centre.y < 0) != (feet.y + FRAY_BODY_HEIGHT < 0);
        if (!blocked && fray_vec3_length(fray_vec3_sub(feet, centre)) <= within->metres)
            fray_bit_set(picked, fray_seat_of(kernel, *player), true);
    }
}

static FrayStatus within(FrayCall *call)
{
    FrayValue arguments = fray_object(fray_record_create(&call->kernel->heap, call->signature, call->args));
    call->result = fray_group_native(call->kernel, pick_within, call->self, arguments);
    return FRAY_OK;
}

static const FrayType metres = {.kind = FRAY_TYPE_NUMBER, .has_min = true, .min = 0, .has_max = true, .max = 1e9};
static const FrayField nearby_parameters[] = {{FRAY_FIELD(NearbyArgs, position, &fray_type_position)},
                                              {FRAY_FIELD(NearbyArgs, radius, &metres)}};
static const FrayField ray_parameters[] = {{FRAY_FIELD(RayArgs, from, &fray_type_position)},
                                           {FRAY_FIELD(RayArgs, to, &fray_type_position)}};
static const FrayField within_option_fields[] = {{FRAY_FIELD(WithinOptions, line_of_sight, &fray_type_bool)}};
static const FrayField within_parameters[] = {
    {FRAY_FIELD(Within, metres, &metres)},
    {FRAY_FIELD(Within, options,
                FRAY_OPTIONAL(FRAY_TYPE(FRAY_RECORD_OF(WithinOptions, within_option_fields),
                                        .defaults = &(const WithinOptions){0})))},
};

static const FrayFunctionDef functions[] = {
    {.name = "nearby",
     .signature =
         FRAY_TYPE(FRAY_CALLBACK_OF(NearbyArgs, nearby_parameters), .element = FRAY_LIST_OF(&fray_type_entity)),
     .fn = nearby,
     .reads_only = true,
     .help = "The players and entities within a distance, nearest first"},
    {.name = "raycast",
     .signature = FRAY_TYPE(FRAY_CALLBACK_OF(RayArgs, ray_parameters), .element = FRAY_OPTIONAL(&hit_type)),
     .fn = raycast,
     .reads_only = true,
     .help = "Where a line first meets the ground or a body"},
};

static const FrayFunctionDef within_def = {
    .name = "within",
    .signature = FRAY_TYPE(FRAY_CALLBACK_OF(Within, within_parameters), .element = &fray_type_group),
    .fn = within,
    .reads_only = true,
    .help = "The group of those within a distance of what it is given to",
};

void fray_queries_declare(FrayModule *module)
{
    FRAY_DECLARE_FUNCTIONS(module, functions);
    if (!module->kernel->def.is_client) fray_declare_function(module, &within_def);
}
