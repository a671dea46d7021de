// What a .glb comes to once the host has baked it, and what the names of its nodes mean.
#pragma once

#include "base/text.h"
#include "fray/types.h"

enum { FRAY_MAX_BAKED_TRIANGLES = 1000000, FRAY_MAX_BAKED_NODES = 100000 };

/// A named node, as a box in the file's space.
typedef struct FrayBakedNode {
    FrayVec3 centre;
    FrayVec3 axes[3];  ///< From the centre to three faces.
    FrayVec3 forward;  ///< Level, and of any length.
    uint32_t name;     ///< Where it starts among the names.
    uint32_t has_mesh; ///< Else it is an empty, whose box is 2 m across before it is scaled.
} FrayBakedNode;

/// The `data` of a .glb's FrayFile. Its nodes follow it; then the corners, as FrayVec3; then three uint32_t
/// positions among those for each triangle that collides; and then the names, each terminated.
typedef struct FrayBaked {
    uint64_t fingerprint; ///< Of the file.
    uint32_t node_count, corner_count, triangle_count, name_bytes;
    FrayBakedNode nodes[];
} FrayBaked;

static inline const FrayVec3 *fray_baked_corners(const FrayBaked *baked)
{
    return (const FrayVec3 *)(baked->nodes + baked->node_count);
}

static inline const uint32_t *fray_baked_triangles(const FrayBaked *baked)
{
    return (const uint32_t *)(fray_baked_corners(baked) + baked->corner_count);
}

static inline const char *fray_baked_names(const FrayBaked *baked)
{
    return (const char *)(fray_baked_triangles(baked) + 3 * (size_t)baked->triangle_count);
}

static inline size_t fray_baked_size(const FrayBaked *baked)
{
    return (size_t)(fray_baked_names(baked) - (const char *)baked) + baked->name_bytes;
}

/// The first two hold for the nodes inside it too. The own mesh of the others is neither drawn nor collided with.
enum { FRAY_NODE_PASSABLE = 1, FRAY_NODE_UNSEEN = 2, FRAY_NODE_SPAWN = 4, FRAY_NODE_ZONE = 8 };

typedef struct FrayNodeName {
    FrayPhrase plain; ///< In lower case, without its suffixes.
    FrayPhrase key;   ///< The same, with one space between words however they were parted.
    unsigned roles;
    size_t zone_name; ///< Where that starts in `plain`.
    int team;         ///< Of a spawn point; negative for none.
} FrayNodeName;

FrayNodeName fray_node_name(const char *name, bool has_mesh);
