// The calls that navigation makes of Recast and Detour, which are C++.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "fray/types.h"

#define FRAY_TILE_SIDE 8.0F
/// A tile is shaped by the solids this far beyond its edges.
#define FRAY_TILE_MARGIN 0.75F
/// The most height that one layer of a tile spans.
#define FRAY_LAYER_HEIGHT 400.0F

enum { FRAY_MOST_LAYERS = 4096, FRAY_LAYER_POLYGONS = 1024, FRAY_MOST_PORTALS = 32 };

typedef struct FrayNavMesh FrayNavMesh;
/// A convex patch of floor, on which a body's middle may be anywhere. Zero is none.
typedef uint32_t FrayPolygon;

typedef struct FrayFoothold {
    FrayPolygon polygon;
    FrayVec3 point;
} FrayFoothold;

typedef struct FrayPortal {
    FrayPolygon beyond;
    FrayVec3 left, right;
} FrayPortal;

typedef struct FrayLayerDef {
    int32_t x, z, layer;
    float floor;     ///< The height of its lowest floor.
    bool has_ground; ///< At that height.
    /// Three for each triangle, from the tile's low corner on that floor. With none, the layer is bare ground.
    const FrayVec3 *corners;
    const bool *is_gentle; ///< For each triangle.
    uint32_t triangle_count;
    float radius, height, step;
    bool (*is_buried)(void *context, FrayVec3 feet);
    void *context;
} FrayLayerDef;

/// A polygon's tile, and a bit for each of that tile's sides which it touches: +x, +z, -x and -z.
typedef struct FrayBorders {
    int32_t x, z;
    uint32_t sides;
} FrayBorders;

/// Which of the FRAY_MOST_LAYERS holds a polygon.
static inline uint32_t fray_layer_of(FrayPolygon polygon)
{
    return polygon / FRAY_LAYER_POLYGONS % FRAY_MOST_LAYERS;
}

FrayNavMesh *fray_navmesh_create(void);
void fray_navmesh_destroy(FrayNavMesh *mesh);
/// Returns the layer's first polygon, which stands for it, or none if it has no floor.
FrayPolygon fray_navmesh_add(FrayNavMesh *mesh, const FrayLayerDef *def);
void fray_navmesh_remove(FrayNavMesh *mesh, FrayPolygon layer);
/// False once its layer has been removed.
bool fray_navmesh_has(const FrayNavMesh *mesh, FrayPolygon polygon);

/// The nearest point of the polygons whose bounds come within `reach`.
FrayFoothold fray_navmesh_nearest(const FrayNavMesh *mesh, FrayVec3 point, FrayVec3 reach);
// The rest take only polygons that the mesh has.
FrayVec3 fray_navmesh_nearest_on(const FrayNavMesh *mesh, FrayPolygon polygon, FrayVec3 point);
FrayBorders fray_navmesh_borders(const FrayNavMesh *mesh, FrayPolygon polygon);
int fray_navmesh_portals(const FrayNavMesh *mesh, FrayPolygon polygon, FrayPortal portals[FRAY_MOST_PORTALS]);
/// The taut line through a chain of polygons, with both its ends. `corners` and `polygons` hold `count + 2`.
int fray_navmesh_pull(const FrayNavMesh *mesh, const FrayPolygon *chain, int count, FrayVec3 from, FrayVec3 to,
                      FrayVec3 *corners, FrayPolygon *polygons);
/// Follows a line, as seen from above, to its end or to the mesh's edge.
FrayFoothold fray_navmesh_cast(const FrayNavMesh *mesh, FrayFoothold from, FrayVec3 to);
/// The same for a short line, but slides along the edge. The height stays as it was.
FrayFoothold fray_navmesh_slide(const FrayNavMesh *mesh, FrayFoothold from, FrayVec3 to);
