#include "world/geometry.h"

/// Metres. Neighbouring triangles overlap by this much, so that rounding opens no crack between them.
static const float SEAM = 1e-4F;

FrayBounds fray_bounds_placed(FrayBounds bounds, FrayVec3 forward, FrayVec3 position)
{
    FrayVec3 half = fray_vec3_scale(fray_vec3_sub(bounds.high, bounds.low), 0.5F);
    FrayVec3 centre = fray_vec3_add(fray_vec3_turned(fray_vec3_add(bounds.low, half), forward), position);
    float across = fabsf(forward.x), along = fabsf(forward.z);
    return fray_bounds_widened((FrayBounds){centre, centre}, (FrayVec3){half.x * along + half.z * across, half.y,
                                                                        half.z * along + half.x * across});
}

static bool clip_axis(float low, float high, float from, float way, float span[2])
{
    if (way == 0) return from >= low && from <= high;
    float first = (low - from) / way, second = (high - from) / way;
    span[0] = fray_max(span[0], fray_min(first, second));
    span[1] = fray_min(span[1], fray_max(first, second));
    return span[0] <= span[1];
}

bool fray_bounds_clip(FrayBounds bounds, FrayVec3 from, FrayVec3 way, float span[2])
{
    return clip_axis(bounds.low.x, bounds.high.x, from.x, way.x, span) &&
           clip_axis(bounds.low.z, bounds.high.z, from.z, way.z, span) &&
           clip_axis(bounds.low.y, bounds.high.y, from.y, way.y, span);
}

static FrayGap gap_of(FrayVec3 first, FrayVec3 second)
{
    FrayVec3 between = fray_vec3_sub(first, second);
    return (FrayGap){first, second, fray_vec3_dot(between, between)};
}

static FrayGap narrower(FrayGap a, FrayGap b)
{
    return b.squared < a.squared ? b : a;
}

FrayVec3 fray_segment_nearest(FrayVec3 start, FrayVec3 end, FrayVec3 point)
{
    FrayVec3 way = fray_vec3_sub(end, start);
    float squared = fray_vec3_dot(way, way);
    if (squared == 0) return start;
    return fray_vec3_along(start, way, fray_clamp(fray_vec3_dot(fray_vec3_sub(point, start), way) / squared, 0, 1));
}

// The lines' nearest point is held to the first segment, and then each point in turn moves nearest to the other.
FrayGap fray_segments_gap(FrayVec3 start, FrayVec3 end, FrayVec3 other_start, FrayVec3 other_end)
{
    FrayVec3 way = fray_vec3_sub(end, start), other_way = fray_vec3_sub(other_end, other_start);
    FrayVec3 across = fray_vec3_cross(way, other_way);
    float skew = fray_vec3_dot(across, across), share = 0;
    if (skew > 0)
        share = fray_vec3_dot(fray_vec3_cross(fray_vec3_sub(other_start, start), other_way), across) / skew;
    FrayVec3 other =
        fray_segment_nearest(other_start, other_end, fray_vec3_along(start, way, fray_clamp(share, 0, 1)));
    return gap_of(fray_segment_nearest(start, end, other), other);
}

// The ball is at the origin.
static float meet_ball(FrayVec3 from, FrayVec3 way, float radius)
{
    float speed = fray_vec3_dot(way, way);
    if (speed == 0) return INFINITY;
    float closest = -fray_vec3_dot(from, way) / speed;
    FrayVec3 miss = fray_vec3_along(from, way, closest);
    float depth = radius * radius - fray_vec3_dot(miss, miss);
    float share = depth >= 0 && closest > 0 ? fray_max(closest - sqrtf(depth / speed), 0) : INFINITY;
    return share <= 1 ? share : INFINITY;
}

// A capsule is two balls and the tube between them, which is a ball too when seen end on.
float fray_capsule_meet(FrayVec3 start, FrayVec3 end, float radius, FrayVec3 from, FrayVec3 way)
{
    if (gap_of(from, fray_segment_nearest(start, end, from)).squared <= radius * radius) return INFINITY;
    FrayVec3 spine = fray_vec3_sub(end, start), axis = fray_vec3_unit(spine), offset = fray_vec3_sub(from, start);
    float height = fray_vec3_dot(offset, axis), rise = fray_vec3_dot(way, axis);
    float share = meet_ball(fray_vec3_along(offset, axis, -height), fray_vec3_along(way, axis, -rise), radius);
    height += isinf(share) ? 0 : rise * share;
    if (!isinf(share) && height >= 0 && height <= fray_vec3_dot(spine, axis)) return share;
    return fray_min(meet_ball(offset, way, radius), meet_ball(fray_vec3_sub(from, end), way, radius));
}

bool fray_triangle_finish(FrayTriangle *triangle)
{
    const FrayVec3 *corners = triangle->corners;
    FrayVec3 area = fray_vec3_cross(fray_vec3_sub(corners[1], corners[0]), fray_vec3_sub(corners[2], corners[0]));
    triangle->normal = fray_vec3_unit(area);
    return fray_vec3_dot(area, area) > 1e-16F;
}

static FrayVec3 corner_after(const FrayTriangle *triangle, int corner)
{
    return triangle->corners[corner == 2 ? 0 : corner + 1];
}

// Whether a point is over the face, on either side.
static bool is_over(const FrayTriangle *triangle, FrayVec3 point)
{
    for (int i = 0; i < 3; i++) {
        FrayVec3 edge = fray_vec3_sub(corner_after(triangle, i), triangle->corners[i]);
        float inward =
            fray_vec3_dot(fray_vec3_cross(triangle->normal, edge), fray_vec3_sub(point, triangle->corners[i]));
        if (inward < 0 && inward * inward > SEAM * SEAM * fray_vec3_dot(edge, edge)) return false;
    }
    return true;
}

static float height_over(const FrayTriangle *triangle, FrayVec3 point)
{
    return fray_vec3_dot(fray_vec3_sub(point, triangle->corners[0]), triangle->normal);
}

FrayGap fray_triangle_gap(const FrayTriangle *triangle, FrayVec3 start, FrayVec3 end)
{
    float first = height_over(triangle, start), second = height_over(triangle, end);
    FrayVec3 nearest = first * second < 0              ? fray_vec3_lerp(start, end, first / (first - second))
                       : fabsf(first) <= fabsf(second) ? start
                                                       : end;
    float height = first * second < 0 ? 0 : height_over(triangle, nearest);
    if (is_over(triangle, nearest)) return gap_of(nearest, fray_vec3_along(nearest, triangle->normal, -height));
    FrayGap gap = {.squared = INFINITY};
    for (int i = 0; i < 3; i++)
        gap = narrower(gap, fray_segments_gap(start, end, triangle->corners[i], corner_after(triangle, i)));
    return gap;
}

float fray_triangle_meet(const FrayTriangle *triangle, FrayVec3 from, FrayVec3 way, float radius, FrayVec3 *normal)
{
    // What starts on the face, give or take rounding, is in front of it.
    float height = height_over(triangle, from), side = height < -SEAM ? -1 : 1;
    float closing = -side * fray_vec3_dot(way, triangle->normal), nearest = INFINITY;
    height = fray_max(height * side, 0);
    if (height - radius > fray_max(closing, 0)) return INFINITY;
    *normal = fray_vec3_scale(triangle->normal, side);
    if (closing > 0) {
        float touch = fray_max(height - radius, 0) / closing, crossing = height / closing;
        if (is_over(triangle, fray_vec3_along(from, way, touch))) return touch;
        // A ball that starts against an edge is free to leave it, but not to pass through the face.
        if (radius > 0 && crossing <= 1 && is_over(triangle, fray_vec3_along(from, way, crossing)))
            nearest = crossing;
    }
    for (int i = 0; radius > 0 && i < 3; i++) {
        FrayVec3 start = triangle->corners[i], end = corner_after(triangle, i);
        float share = fray_capsule_meet(start, end, radius, from, way);
        if (share >= nearest) continue;
        nearest = share;
        FrayVec3 centre = fray_vec3_along(from, way, share);
        *normal = fray_vec3_unit(fray_vec3_sub(centre, fray_segment_nearest(start, end, centre)));
    }
    return nearest;
}

// The upright plane of an edge cuts the ball in a circle, which is lowered onto a line.
static FrayRest rest_on_edge(FrayVec3 start, FrayVec3 end, FrayVec3 centre, float radius)
{
    FrayVec3 way = fray_vec3_sub(end, start), offset = fray_vec3_flat(fray_vec3_sub(centre, start));
    float run = fray_vec3_length(fray_vec3_flat(way)), share = way.y > 0 ? 1 : 0;
    if (run > SEAM) {
        float along = fray_vec3_dot(offset, way) / run, aside = (offset.x * way.z - offset.z * way.x) / run;
        if (fabsf(aside) >= radius) return (FrayRest){.height = -INFINITY};
        share = fray_clamp((along + sqrtf(radius * radius - aside * aside) * way.y / fray_vec3_length(way)) / run,
                           0, 1);
    }
    FrayVec3 contact = fray_vec3_along(start, way, share), away = fray_vec3_flat(fray_vec3_sub(centre, contact));
    float squared = radius * radius - fray_vec3_dot(away, away);
    return (FrayRest){squared > 0 ? contact.y + (fray_min(sqrtf(squared), radius) - radius) : -INFINITY, contact,
                      true};
}

FrayRest fray_triangle_rest(const FrayTriangle *triangle, FrayVec3 centre, float radius)
{
    FrayVec3 up = triangle->normal.y < 0 ? fray_vec3_scale(triangle->normal, -1) : triangle->normal;
    if (up.y > 0.1F) {
        FrayVec3 contact = fray_vec3_along(centre, up, -radius), corner = triangle->corners[0];
        contact.y = corner.y - (up.x * (contact.x - corner.x) + up.z * (contact.z - corner.z)) / up.y;
        if (is_over(triangle, contact)) return (FrayRest){contact.y + radius * (up.y - 1), contact, false};
    }
    FrayRest highest = {.height = -INFINITY};
    for (int i = 0; i < 3; i++) {
        FrayRest rest = rest_on_edge(triangle->corners[i], corner_after(triangle, i), centre, radius);
        if (rest.height > highest.height) highest = rest;
    }
    return highest;
}
