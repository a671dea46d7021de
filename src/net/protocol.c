#include "net/protocol.h"

#include "base/vec3.h"

// An item starts with a varint: a step's buttons, VIEW, or FIRST_REQUEST plus a request's id.
enum { JUMP = 1, SPRINT = 2, LAST = 4, AIMS = 8, VIEW = 16, FIRST_REQUEST = 17 };
enum { AXIS_STEPS = 127, STEPS_A_DEGREE = 64, VIEWS_A_TICK = 32 };

typedef struct Step {
    int8_t axes[3];
    int16_t angles[2];
} Step;

static FrayVec3 at_most_unit(FrayVec3 move)
{
    return fray_vec3_length(move) > 1 ? fray_vec3_unit(move) : move;
}

static Step pack(FrayInput input)
{
    FrayVec3 move = {input.move_x, input.move_y, input.move_z};
    move = fray_vec3_scale(fray_vec3_finite(move) ? at_most_unit(move) : (FrayVec3){0}, AXIS_STEPS);
    Step step = {{(int8_t)lrintf(move.x), (int8_t)lrintf(move.y), (int8_t)lrintf(move.z)}};
    if (input.aims && isfinite(input.yaw) && isfinite(input.pitch)) {
        step.angles[0] = (int16_t)lrintf(remainderf(input.yaw, 360) * STEPS_A_DEGREE);
        step.angles[1] = (int16_t)lrintf(fray_clamp(input.pitch, -90, 90) * STEPS_A_DEGREE);
    }
    return step;
}

static FrayInput unpack(Step step, FrayInput buttons)
{
    FrayVec3 move = at_most_unit((FrayVec3){(float)step.axes[0] / AXIS_STEPS, (float)step.axes[1] / AXIS_STEPS,
                                            (float)step.axes[2] / AXIS_STEPS});
    buttons.move_x = move.x;
    buttons.move_y = move.y;
    buttons.move_z = move.z;
    buttons.yaw = fray_clamp((float)step.angles[0] / STEPS_A_DEGREE, -180, 180);
    buttons.pitch = fray_clamp((float)step.angles[1] / STEPS_A_DEGREE, -90, 90);
    return buttons;
}

FrayInput fray_input_as_sent(FrayInput input)
{
    return unpack(pack(input), input);
}

void fray_put_step(FrayBuffer *out, FrayInput input, bool is_last)
{
    Step step = pack(input);
    fray_put_varint(out, (input.jump ? JUMP : 0) | (input.sprint ? SPRINT : 0) | (is_last ? LAST : 0) |
                             (input.aims ? AIMS : 0));
    fray_put(out, step.axes, sizeof step.axes);
    if (input.aims) fray_put(out, step.angles, sizeof step.angles);
}

void fray_put_view(FrayBuffer *out, double tick)
{
    fray_put_varint(out, VIEW);
    fray_put_varint(out, (uint64_t)(fmax(tick, 0) * VIEWS_A_TICK + 0.5));
}

void fray_put_request(FrayBuffer *out, uint32_t wire_id, const FrayBuffer *payload)
{
    fray_put_varint(out, (uint64_t)FIRST_REQUEST + wire_id);
    fray_put_sized(out, payload->data, payload->size);
}

FrayStreamItem fray_take_stream_item(FrayReader *in)
{
    uint32_t head = fray_take_below(in, UINT32_MAX);
    if (head >= FIRST_REQUEST)
        return (FrayStreamItem){FRAY_ITEM_REQUEST, .request = head - FIRST_REQUEST, .payload = fray_take_sized(in)};
    if (head == VIEW)
        return (FrayStreamItem){FRAY_ITEM_VIEW, .view_tick = (double)fray_take_varint(in) / VIEWS_A_TICK};
    Step step = {0};
    fray_take(in, step.axes, sizeof step.axes);
    if (head & AIMS) fray_take(in, step.angles, sizeof step.angles);
    FrayInput buttons = {.jump = head & JUMP, .sprint = head & SPRINT, .aims = head & AIMS};
    return (FrayStreamItem){FRAY_ITEM_STEP, .is_last = head & LAST, .input = unpack(step, buttons)};
}

void fray_put_ack(FrayBuffer *out, FrayAck ack)
{
    fray_put_byte(out, FRAY_OP_ACK);
    fray_put_varint(out, ack.step);
    fray_put_varint(out, ack.owed);
    fray_put_varint(out, ack.queued);
}

FrayAck fray_take_ack(FrayReader *in)
{
    FrayAck ack = {.step = fray_take_varint(in)};
    ack.owed = fray_take_below(in, UINT16_MAX);
    ack.queued = fray_take_below(in, UINT32_MAX);
    return ack;
}
