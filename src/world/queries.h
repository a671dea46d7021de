// Asking about space: who is in a shape, and what a line meets.
#pragma once

#include "world/level.h"

typedef enum FrayVolumeShape {
    FRAY_VOLUME_BALL,
    FRAY_VOLUME_BOX,
    FRAY_VOLUME_CONE,
    FRAY_VOLUME_ROD
} FrayVolumeShape;

typedef struct FrayVolume {
    FrayVolumeShape shape;
    FrayVec3 centre;    ///< A cone's tip, or one end of a rod.
    FrayVec3 forward;   ///< A box's facing or a cone's axis, as a unit vector; a rod's other end, from the first.
    FrayVec3 half_size; ///< A box's.
    float radius;       ///< A cone's length.
    FrayVec3 spread;    ///< A cone's half angle, as `fray_vec3_of_heading` gives it.
} FrayVolume;

/// The bounds within which lie the feet of any body that touches it.
FrayBounds fray_volume_reach(const FrayVolume *volume);
bool fray_volume_touches(const FrayVolume *volume, FrayVec3 feet);
/// Narrows a span of shares to the part of a line along which a body touches a ball or a box.
bool fray_volume_crossed(const FrayVolume *volume, FrayVec3 from, FrayVec3 way, float span[2]);

typedef struct FrayFilter {
    const FrayKind *kind; ///< NULL for any.
    FrayEntity ignore;
    bool by_position;   ///< A body counts where its feet are, as any other entity does, rather than by its capsule.
    bool line_of_sight; ///< From the volume's centre.
} FrayFilter;

/// The entities in a volume, nearest its centre first, as a list.
FrayValue fray_volume_find(FrayWorld *world, const FrayVolume *volume, const FrayFilter *filter);

typedef struct FrayRay {
    FrayVec3 from, way;
    float radius;
    bool meets_bodies;
    bool from_inside; ///< It meets a body that it starts in, rather than leaving it.
    bool is_rewound;
    double tick; ///< The moment at which bodies are taken, if it is rewound.
    /// For a ray that takes time: the shares of this tick still to pass at its start and at its end. Bodies are met
    /// where they were on their way.
    float early[2];
    FrayEntity ignore;
    FrayValue also_ignore; ///< A list of entities, or nil.
} FrayRay;

/// The first thing that a ray meets: the level, or a living body.
FrayImpact fray_world_cast(FrayWorld *world, const FrayRay *ray);
/// Whether nothing solid hides an entity from a point: a body's head or its middle, or anything else's position.
bool fray_world_can_see(const FrayWorld *world, FrayVec3 from, FrayEntity entity);

static inline bool fray_list_holds(FrayValue entities, FrayEntity entity)
{
    for (uint32_t i = 0; i < fray_list_count(entities); i++)
        if (fray_same_entity(fray_list_item(entities, i).entity, entity)) return true;
    return false;
}
