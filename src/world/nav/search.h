// A* over the polygons. Unlike Detour's own, it builds each tile as it comes to it, so the world needs no bounds.
// It can be put down and taken up again.
#pragma once

#include "world/nav/tiles.h"

enum { FRAY_MOST_NODES = 32768, FRAY_MOST_SEARCHED_LAYERS = 1500 };

typedef enum FrayFinding {
    FRAY_FINDING_UNFINISHED, ///< It has more than `most_nodes`.
    FRAY_FINDING_WAITING,    ///< It needs a tile, and the effort for building is spent.
    FRAY_FINDING_FOUND,
    FRAY_FINDING_CUT_OFF, ///< It has been everywhere that can be reached.
    FRAY_FINDING_TOO_FAR, ///< It has as many nodes or layers as any search may.
    FRAY_FINDING_SPOILED, ///< A tile that it relied on has gone.
} FrayFinding;

typedef struct FrayCorner {
    FrayVec3 point;
    float beyond; ///< The length of the rest of the way.
} FrayCorner;

/// A way, without its start.
typedef FRAY_ARRAY(FrayCorner) FrayCorners;

/// The zero value is ready to begin.
typedef struct FraySearch {
    FrayFoothold from, to;
    FRAY_ARRAY(struct FrayNode) nodes;
    FRAY_ARRAY(struct FrayLead) open; ///< A heap.
    uint32_t *buckets;
    uint32_t last; ///< The node that holds `to`, once it is found.
    uint64_t layers[FRAY_MOST_LAYERS / 64];
    uint32_t layer_count;
    FRAY_ARRAY(FrayPolygon) chain, polygons;
    FRAY_ARRAY(FrayVec3) points;
} FraySearch;

/// `to` needs no polygon: the search then only gets near it.
void fray_search_begin(FraySearch *search, FrayFoothold from, FrayFoothold to);
FrayFinding fray_search_run(FraySearch *search, FrayTiles *tiles, uint32_t most_nodes, FrayEffort *effort);
/// Sets `corners` to the way to the goal, or to the nearest place to it that the search has seen. It may start
/// anywhere that the search has been. False if it does not, or if a tile on the way has gone.
bool fray_search_trace(FraySearch *search, const FrayTiles *tiles, FrayFoothold from, FrayEffort *effort,
                       FrayCorners *corners);
void fray_search_destroy(FraySearch *search);
