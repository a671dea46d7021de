#include "view/devices.h"

#include "base/vec3.h"

static const float PAD_DEAD_ZONE = 0.18F, TOUCH_DEAD_ZONE = 0.12F;
static const float FULL_TILT = 0.95F; // A worn stick never quite reaches 1.
static const float TOUCH_SPRINT_TILT = 1.6F;
// A trigger or a flick lets go later than it catches, so that one resting between does not chatter.
static const float CATCH = 0.55F, LET_GO = 0.35F;
static const float PAD_YAW_A_SECOND = 220, PAD_PITCH_A_SECOND = 130;
static const float LOCKED_DEGREES_A_PIXEL = 0.12F, MOUSE_DEGREES_A_PIXEL = 0.25F, TOUCH_DEGREES_A_PIXEL = 0.35F;

FrayDevices fray_devices_default(void)
{
    return (FrayDevices){.aspect = 16.0F / 9, .zoom = 1};
}

void fray_devices_take_up(FrayDevices *devices, FrayDevice device)
{
    devices->swaps += device != devices->in_hand;
    devices->in_hand = device;
}

static float length_of(FrayTilt tilt)
{
    return sqrtf(tilt.right * tilt.right + tilt.up * tilt.up);
}

static FrayTilt scaled(FrayTilt tilt, float by)
{
    return (FrayTilt){tilt.right * by, tilt.up * by};
}

// The zone is round, and the rest of the travel is stretched so that slow speeds stay within reach.
static FrayTilt beyond(FrayTilt raw, float dead_zone)
{
    float length = length_of(raw);
    if (!isfinite(length) || length <= dead_zone) return (FrayTilt){0};
    return scaled(raw, fray_min((length - dead_zone) / (FULL_TILT - dead_zone), 1) / length);
}

static int flick(FrayDevices *devices, FrayTilt tilt)
{
    if (length_of(tilt) < LET_GO) devices->flicked = 0;
    if (devices->flicked || length_of(tilt) < CATCH) return 0;
    if (fabsf(tilt.up) > fabsf(tilt.right)) return devices->flicked = tilt.up > 0 ? FRAY_PAD_UP : FRAY_PAD_DOWN;
    return devices->flicked = tilt.right > 0 ? FRAY_PAD_RIGHT : FRAY_PAD_LEFT;
}

int fray_devices_tilt(FrayDevices *devices, FrayStick stick, FrayTilt raw)
{
    bool is_touch = stick == FRAY_STICK_TOUCH;
    FrayTilt *tilt = is_touch                   ? &devices->touch_move
                     : stick == FRAY_STICK_LEFT ? &devices->pad_move
                                                : &devices->pad_look;
    bool was_centred = length_of(*tilt) == 0;
    *tilt = beyond(raw, is_touch ? TOUCH_DEAD_ZONE : PAD_DEAD_ZONE);
    if (was_centred && length_of(*tilt) > 0)
        fray_devices_take_up(devices, is_touch ? FRAY_DEVICE_TOUCH : FRAY_DEVICE_GAMEPAD);
    if (is_touch) devices->touch_sprints = length_of(raw) > TOUCH_SPRINT_TILT;
    return stick == FRAY_STICK_LEFT ? flick(devices, *tilt) : 0;
}

bool fray_devices_button_is_down(const FrayDevices *devices, int button, float depth)
{
    return depth > (devices->down[button] ? LET_GO : CATCH);
}

FrayTilt fray_devices_move(const FrayDevices *devices)
{
    FrayTilt both = {devices->pad_move.right + devices->touch_move.right,
                     devices->pad_move.up + devices->touch_move.up};
    return scaled(both, 1 / fray_max(length_of(both), 1));
}

// The rate goes with the square of the tilt, for fine aim near the centre.
FrayTilt fray_devices_pad_turn(const FrayDevices *devices, double seconds)
{
    FrayTilt turn = scaled(devices->pad_look, length_of(devices->pad_look) * (float)seconds);
    return (FrayTilt){turn.right * PAD_YAW_A_SECOND, turn.up * PAD_PITCH_A_SECOND};
}

FrayTilt fray_devices_drag_turn(const FrayDevices *devices, FrayTilt pixels, bool is_locked)
{
    if (!isfinite(length_of(pixels))) return (FrayTilt){0};
    if (is_locked) return scaled(pixels, LOCKED_DEGREES_A_PIXEL);
    if (devices->in_hand == FRAY_DEVICE_TOUCH) return scaled(pixels, TOUCH_DEGREES_A_PIXEL);
    bool drags = devices->held[FRAY_KEY_MOUSE_LEFT] || devices->held[FRAY_KEY_MOUSE_RIGHT] ||
                 devices->held[FRAY_KEY_MOUSE_MIDDLE];
    return scaled(pixels, drags ? MOUSE_DEGREES_A_PIXEL : 0);
}
