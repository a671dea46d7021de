// The level: the ground, and every solid. Solids are entities that all clients are sent exactly, and this is an
// index of them which follows the store. So it gives the same answers on both sides, and is right after an undo.
#pragma once

#include "world/grid.h"
#include "world/world.h"

/// The match's row. Under the lowest solid there is always a floor: the ground, or else a void that kills.
typedef struct FrayTerrain {
    bool has_ground;
    bool is_chosen; ///< The game has said whether it wants ground.
    float floor;
    FrayValue colour;
} FrayTerrain;

/// A platform's row. Where it is depends on nothing but this and the tick.
typedef struct FrayPath {
    FrayValue points;
    float speed, pause;
    bool loop;
    int64_t began; ///< A tick.
} FrayPath;

/// A file's triangles. It is the definition of the file's name in the catalogue "mesh".
typedef struct FrayMeshData {
    FrayValue corners;   ///< Vectors.
    FrayValue triangles; ///< Three positions in `corners` for each, from zero.
} FrayMeshData;

extern const FrayType fray_type_mesh_data;

/// A triangle of a solid, in the world.
typedef struct FrayFacet {
    FrayTriangle triangle;
    FrayBounds bounds;
    uint32_t slot;
} FrayFacet;

typedef FRAY_ARRAY(FrayFacet) FrayFacets;

/// The level at one moment.
typedef struct FrayMoment {
    FrayLevel *level;
    double tick;
    uint32_t except; ///< The slot of a solid to pass through.
    bool fixed_only; ///< Leaves platforms out.
} FrayMoment;

typedef struct FrayImpact {
    float share; ///< Of the line, before it; infinite if nothing was met.
    FrayVec3 normal;
    FrayEntity entity; ///< None for the ground.
} FrayImpact;

FrayMoment fray_level_now(const FrayWorld *world);
FrayTerrain fray_level_terrain(const FrayWorld *world);

/// Removes the ground, for a level that brings its own, unless the game has asked to keep it.
void fray_ground_give_way(FrayWorld *world);

/// Sets `found` to the solids' triangles whose bounds overlap these, in an order that is the same on every side.
void fray_level_gather(FrayMoment moment, FrayBounds bounds, FrayFacets *found);
/// A list for a caller of `fray_level_gather` that runs no script meanwhile.
FrayFacets *fray_level_scratch(FrayLevel *level);
/// The solid with an inside, such as a block, that holds a point; or none.
FrayEntity fray_level_holder(FrayMoment moment, FrayVec3 point);
/// What a ball that travels a line first meets, the ground included. `radius` may be zero.
FrayImpact fray_level_cast(FrayMoment moment, FrayVec3 from, FrayVec3 way, float radius);
bool fray_level_is_clear(FrayMoment moment, FrayVec3 from, FrayVec3 to);
/// Whether a platform ever comes within these bounds.
bool fray_level_has_platform(FrayLevel *level, FrayBounds bounds);
/// Everywhere that a solid ever reaches.
FrayBounds fray_level_bounds_of(FrayLevel *level, FrayEntity solid);
/// Changes whenever any solid does.
uint64_t fray_level_version(FrayLevel *level);
/// Holds every solid that there has been.
FrayBounds fray_level_extent(FrayLevel *level);
/// Has `changed` told of each place where a fixed solid appears or goes. It is called in the middle of queries, and
/// for work that is later undone, so it should only take a note.
void fray_level_listen(FrayLevel *level, void (*changed)(void *context, FrayBounds bounds), void *context);

/// Where a platform is at any moment. For anything else, where it is now.
FrayVec3 fray_platform_position(const FrayWorld *world, FrayEntity entity, double tick);
