#include "view/camera.h"

#include "base/vec3.h"

static const float RADIANS = 0.017453292F;

FrayCamera fray_camera_default(void)
{
    return (FrayCamera){.pitch = 26, .distance = 9};
}

void fray_camera_turn(FrayCamera *camera, float right, float down, float zoom)
{
    if (!fray_vec3_finite((FrayVec3){right, down, zoom})) return;
    camera->yaw = fmodf(camera->yaw + right, 360);
    camera->pitch = fminf(fmaxf(camera->pitch + down, 0), 85);
    camera->distance = fminf(fmaxf(camera->distance * zoom, 2.5F), 40);
}

FrayVec3 fray_camera_heading(const FrayCamera *camera, float right, float forward)
{
    float sine = sinf(camera->yaw * RADIANS), cosine = cosf(camera->yaw * RADIANS);
    return (FrayVec3){right * cosine + forward * sine, 0, right * sine - forward * cosine};
}

FrayVec3 fray_camera_eye(const FrayCamera *camera, FrayVec3 focus)
{
    FrayVec3 away = fray_camera_heading(camera, 0, -cosf(camera->pitch * RADIANS));
    away.y = sinf(camera->pitch * RADIANS);
    return fray_vec3_add(focus, fray_vec3_scale(away, camera->distance));
}
