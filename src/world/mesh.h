// Triangles in a tree of boxes: the shape of a solid, before it is sized, turned and placed.
#pragma once

#include "base/memory.h"
#include "world/geometry.h"

typedef struct FrayFace {
    FrayVec3 corners[3];
} FrayFace;

/// Nodes are in depth-first order, so a walk needs no stack.
typedef struct FrayMeshNode {
    FrayBounds bounds;
    uint32_t next;  ///< The first node that is not inside this one.
    uint32_t first; ///< Its own faces run from here to the `first` of the node after it. Only a leaf has any.
} FrayMeshNode;

typedef struct FrayMesh {
    FRAY_ARRAY(FrayFace) faces;
    FRAY_ARRAY(FrayMeshNode) nodes;
    bool is_convex; ///< And so has an inside.
} FrayMesh;

/// Adds the faces of a built-in model's collider, which fills about a metre. One with no shape of its own is a box.
void fray_mesh_shape(FrayMesh *mesh, const char *model);
/// Builds the tree once the faces are in. It depends only on them and their order.
void fray_mesh_index(FrayMesh *mesh);
void fray_mesh_destroy(FrayMesh *mesh);

/// Whether to look inside a box.
typedef bool (*FrayMeshTest)(void *context, FrayBounds bounds);

/// Visits each face whose own bounds, and those of every node above it, pass the test. Returns what that cost,
/// for `fray_charge`.
static inline uint64_t fray_mesh_walk(const FrayMesh *mesh, FrayMeshTest test,
                                      void (*visit)(void *context, const FrayFace *face), void *context)
{
    uint64_t cost = 0;
    for (uint32_t at = 0; at + 1 < mesh->nodes.count; cost += 4) {
        const FrayMeshNode *node = &mesh->nodes.items[at];
        if (!test(context, node->bounds)) {
            at = node->next;
            continue;
        }
        at++;
        for (const FrayFace *face = mesh->faces.items + node->first; face < mesh->faces.items + node[1].first;
             face++, cost += 16)
            if (test(context, fray_bounds_of_corners(face->corners))) visit(context, face);
    }
    return cost;
}
