// The camera, which circles a point.
#pragma once

#include "fray/types.h"

typedef struct FrayCamera {
    float yaw;   ///< Degrees to the right of looking along -z.
    float pitch; ///< Degrees below level.
    float distance;
} FrayCamera;

FrayCamera fray_camera_default(void);
void fray_camera_turn(FrayCamera *camera, float right, float down, float zoom);
FrayVec3 fray_camera_eye(const FrayCamera *camera, FrayVec3 focus);
/// A direction along the ground, from its parts as the player sees them.
FrayVec3 fray_camera_heading(const FrayCamera *camera, float right, float forward);
