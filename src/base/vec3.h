// Vectors in metres, with y up. Only operations that round alike natively and in WebAssembly are used.
#pragma once

#include <math.h>
#include <stdbool.h>

#include "fray/types.h"

static inline FrayVec3 fray_vec3_add(FrayVec3 a, FrayVec3 b)
{
    return (FrayVec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline FrayVec3 fray_vec3_sub(FrayVec3 a, FrayVec3 b)
{
    return (FrayVec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline FrayVec3 fray_vec3_scale(FrayVec3 a, float by)
{
    return (FrayVec3){a.x * by, a.y * by, a.z * by};
}

static inline float fray_vec3_dot(FrayVec3 a, FrayVec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline FrayVec3 fray_vec3_cross(FrayVec3 a, FrayVec3 b)
{
    return (FrayVec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float fray_vec3_length(FrayVec3 a)
{
    return sqrtf(fray_vec3_dot(a, a));
}

/// The zero vector stays zero.
static inline FrayVec3 fray_vec3_unit(FrayVec3 a)
{
    float length = fray_vec3_length(a);
    return length > 0 ? (FrayVec3){a.x / length, a.y / length, a.z / length} : a;
}

static inline FrayVec3 fray_vec3_lerp(FrayVec3 from, FrayVec3 to, float share)
{
    return fray_vec3_add(from, fray_vec3_scale(fray_vec3_sub(to, from), share));
}

static inline bool fray_vec3_equal(FrayVec3 a, FrayVec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool fray_vec3_finite(FrayVec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

/// The angle of a direction about the y axis, from -180 to 180 degrees: 0 is +z and 90 is +x.
/// Good to 0.1 degrees. libm's `atan2f` differs between targets, so this is a polynomial.
static inline float fray_vec3_heading(FrayVec3 direction)
{
    float across = fabsf(direction.x), along = fabsf(direction.z);
    if (across == 0 && along == 0) return 0;
    float ratio = across < along ? across / along : along / across;
    float degrees = 45 * ratio + ratio * (1 - ratio) * (14.02F + 3.8F * ratio);
    if (across > along) degrees = 90 - degrees;
    if (direction.z < 0) degrees = 180 - degrees;
    return direction.x < 0 ? -degrees : degrees;
}
