// Moving a body's capsule through the level.
//
// It goes in strides shorter than its radius. After each it is set on whatever it can stand on and pushed out of
// everything else, and a stride that cannot be made clear that way is not taken. Between two clear places so close
// there is no room for a wall, so it never tunnels.
#pragma once

#include "world/level.h"

#define FRAY_STEP_HEIGHT 0.45F
/// The `y` of the normal of the steepest slope that can be stood on: 50 degrees.
#define FRAY_STEEPEST 0.64F

typedef struct FrayCapsule {
    FrayMoment moment;
    FrayVec3 position; ///< Of the feet.
    bool on_ground;    ///< While it is, it follows the ground up and down.
    uint32_t ground;   ///< The slot of the solid that it stands on, or zero.
    // What it has run into since it was placed.
    bool on_wall, on_ceiling;
    bool is_wedged; ///< It can fall no further, though it stands on nothing.
    FrayVec3 wall_normal;
    float floor;
    FrayFacets *nearby;
    FrayBounds gathered;
} FrayCapsule;

/// Places a capsule, frees it if it is inside something, and sees whether it stands. `heading` is the way that it
/// means to go: an edge too steep to rest on holds it only while it climbs, and nothing holds it as it rises.
FrayCapsule fray_capsule_place(FrayWorld *world, FrayMoment moment, FrayVec3 position, FrayVec3 heading);
/// Moves it, sliding along what is in the way. Going up leaves the ground.
void fray_capsule_slide(FrayCapsule *capsule, FrayVec3 way);
/// Moves it until something is squarely in the way, and then returns false.
bool fray_capsule_charge(FrayCapsule *capsule, FrayVec3 way);
