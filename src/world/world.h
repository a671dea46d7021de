// Things in the world: where they are, how they look, how bodies move, and who is near enough to be shown them.
// The ground is flat, at y = 0.
#pragma once

#include "kernel/kernel.h"

#define FRAY_BODY_RADIUS 0.4F
#define FRAY_BODY_HEIGHT 1.8F

typedef struct FrayPlace {
    FrayVec3 position; ///< Of a body's feet, or a prop's centre.
} FrayPlace;

typedef struct FrayFacing {
    int32_t facing; ///< Whole degrees about y: 0 is +z and 90 is +x.
} FrayFacing;

typedef struct FrayLook {
    FrayValue model, colour, outline;
    FrayVec3 size;
    float spin; ///< Degrees a second, which clients add to the facing.
    bool name_tag, health_bar;
} FrayLook;

typedef enum FrayMoveMode { FRAY_MOVE_WALK, FRAY_MOVE_FLY, FRAY_MOVE_FROZEN } FrayMoveMode;

typedef struct FrayMotion {
    int32_t mode;
    float rising; ///< Metres a second.
    FrayVec3 goal;
    bool has_goal;
    bool collide; ///< The ground stops it.
    bool inert;   ///< It cannot move itself, as when dead.
} FrayMotion;

typedef struct FrayFell {
    FrayEntity player;
    double amount;
} FrayFell;

typedef struct FraySpace FraySpace;

typedef struct FrayWorld {
    FrayKernel *kernel;
    FrayKind *prop, *sound, *effect;
    FrayTable *place, *facing, *look, *emission, *motion, *attachment;
    FrayEvent *fell, *sound_played, *effect_played;
    FrayMember *view_distance;
    const FrayFunction *harm; ///< Takes a FrayFell. Whoever keeps health sets it.
    FraySpace *space;
} FrayWorld;

/// What every function that makes a thing can be told.
typedef struct FrayThingOptions {
    FrayValue kind; ///< The name of a kind made on the base; nil for the base itself.
    FrayVec3 position;
    double facing;
    FrayEntity owner;
    FrayValue read_by;
} FrayThingOptions;

extern const FrayModuleDef fray_world_module;
extern const FrayType fray_type_position, fray_type_colour;
extern const FrayType fray_type_amount; ///< Of health.

/// Begins the fields of an options struct whose first member is a FrayThingOptions.
#define FRAY_THING_FIELDS                                                                                          \
    {FRAY_FIELD(FrayThingOptions, kind, FRAY_OPTIONAL(&fray_type_string))},                                        \
        {FRAY_FIELD(FrayThingOptions, position, &fray_type_position)},                                             \
        {FRAY_FIELD(FrayThingOptions, facing, &fray_type_number)},                                                 \
        {FRAY_FIELD(FrayThingOptions, owner, FRAY_OPTIONAL(&fray_type_player))},                                   \
    {                                                                                                              \
        FRAY_FIELD(FrayThingOptions, read_by, FRAY_OPTIONAL(&fray_type_group))                                     \
    }

/// Returns no entity, with `kernel->error`, if it cannot.
FrayEntity fray_world_spawn(FrayWorld *world, FrayKind *base, const FrayThingOptions *options);
/// Puts a body somewhere, at rest.
void fray_world_teleport(FrayWorld *world, FrayEntity body, FrayVec3 position);
void fray_world_face(FrayWorld *world, FrayEntity entity, double degrees);
/// Moves a body by one tick of input.
void fray_world_step(FrayWorld *world, FrayEntity body, FrayInput input);

static inline FrayVec3 fray_world_position(const FrayWorld *world, FrayEntity entity)
{
    return ((const FrayPlace *)fray_read(world->place, entity))->position;
}

// The module's parts.
void fray_mover_declare(FrayModule *module);
void fray_cues_declare(FrayModule *module);
void fray_attachments_declare(FrayModule *module);
void fray_queries_declare(FrayModule *module);
void fray_space_declare(FrayModule *module);
void fray_space_destroy(FraySpace *space);

typedef FRAY_ARRAY(FrayEntity) FrayEntities;
/// Adds every entity within `radius` of `centre`, in no particular order.
void fray_space_gather(FrayWorld *world, FrayVec3 centre, float radius, FrayEntities *found);
/// Takes out of `seats` whoever is beyond `view_distance` of a point.
void fray_space_narrow(FrayWorld *world, FrayVec3 point, uint64_t *seats);
