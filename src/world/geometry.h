// Boxes, triangles, capsules and lines. A line runs from `from` to `from + way`, and what meets one is given as the
// share of it that lies before the meeting: infinity if there is none.
#pragma once

#include "base/vec3.h"

typedef struct FrayBounds {
    FrayVec3 low, high;
} FrayBounds;

typedef struct FrayTriangle {
    FrayVec3 corners[3]; ///< Anticlockwise, seen from the front.
    FrayVec3 normal;
} FrayTriangle;

/// The nearest points of two shapes.
typedef struct FrayGap {
    FrayVec3 on_first, on_second;
    float squared; ///< Their distance.
} FrayGap;

/// Holds nothing, and joins to whatever it is given.
#define FRAY_NO_BOUNDS ((FrayBounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline FrayBounds fray_bounds_join(FrayBounds a, FrayBounds b)
{
    return (FrayBounds){{fray_min(a.low.x, b.low.x), fray_min(a.low.y, b.low.y), fray_min(a.low.z, b.low.z)},
                        {fray_max(a.high.x, b.high.x), fray_max(a.high.y, b.high.y), fray_max(a.high.z, b.high.z)}};
}

static inline FrayBounds fray_bounds_of(FrayVec3 a, FrayVec3 b)
{
    return fray_bounds_join((FrayBounds){a, a}, (FrayBounds){b, b});
}

static inline FrayBounds fray_bounds_widened(FrayBounds bounds, FrayVec3 by)
{
    return (FrayBounds){fray_vec3_sub(bounds.low, by), fray_vec3_add(bounds.high, by)};
}

static inline FrayBounds fray_bounds_grown(FrayBounds bounds, float by)
{
    return fray_bounds_widened(bounds, (FrayVec3){by, by, by});
}

static inline bool fray_bounds_overlap(FrayBounds a, FrayBounds b)
{
    // With no short cuts, there is one branch to predict rather than six.
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.z <= b.high.z) & (b.low.z <= a.high.z) &
           (a.low.y <= b.high.y) & (b.low.y <= a.high.y);
}

static inline bool fray_bounds_hold(FrayBounds outer, FrayBounds inner)
{
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           outer.high.x >= inner.high.x && outer.high.y >= inner.high.y && outer.high.z >= inner.high.z;
}

static inline FrayVec3 fray_bounds_nearest(FrayBounds bounds, FrayVec3 point)
{
    return (FrayVec3){fray_clamp(point.x, bounds.low.x, bounds.high.x),
                      fray_clamp(point.y, bounds.low.y, bounds.high.y),
                      fray_clamp(point.z, bounds.low.z, bounds.high.z)};
}

static inline FrayBounds fray_bounds_of_corners(const FrayVec3 corners[3])
{
    return fray_bounds_join(fray_bounds_of(corners[0], corners[1]), (FrayBounds){corners[2], corners[2]});
}

/// The bounds of a box that is turned about y and then moved.
FrayBounds fray_bounds_placed(FrayBounds bounds, FrayVec3 forward, FrayVec3 position);
/// Narrows a span of a line's shares to the part inside a box. False if nothing is left.
bool fray_bounds_clip(FrayBounds bounds, FrayVec3 from, FrayVec3 way, float span[2]);

FrayVec3 fray_segment_nearest(FrayVec3 start, FrayVec3 end, FrayVec3 point);
FrayGap fray_segments_gap(FrayVec3 start, FrayVec3 end, FrayVec3 other_start, FrayVec3 other_end);
/// Where a line enters the capsule around a segment. It never does if it starts inside.
float fray_capsule_meet(FrayVec3 start, FrayVec3 end, float radius, FrayVec3 from, FrayVec3 way);

/// Works out the normal. False for a triangle with no area.
bool fray_triangle_finish(FrayTriangle *triangle);
/// The gap from a segment, which comes first.
FrayGap fray_triangle_gap(const FrayTriangle *triangle, FrayVec3 start, FrayVec3 end);
/// Where a ball that travels a line first touches either side. `radius` may be zero.
float fray_triangle_meet(const FrayTriangle *triangle, FrayVec3 from, FrayVec3 way, float radius, FrayVec3 *normal);

/// Where a ball comes to rest when it is lowered from far above.
typedef struct FrayRest {
    float height; ///< Of the ball's lowest point; minus infinity if it passes by.
    FrayVec3 contact;
    bool on_edge;
} FrayRest;

/// It does not depend on `centre.y`, so a body that stands still stays at exactly one height.
FrayRest fray_triangle_rest(const FrayTriangle *triangle, FrayVec3 centre, float radius);
