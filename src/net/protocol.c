#include "net/protocol.h"

#include "base/vec3.h"

// An item starts with a varint: a step's buttons, or FIRST_REQUEST plus a request's id.
enum { JUMP = 1, SPRINT = 2, LAST = 4, FIRST_REQUEST = 16, AXIS_STEPS = 127 };

static FrayVec3 at_most_unit(FrayVec3 move)
{
    return fray_vec3_length(move) > 1 ? fray_vec3_unit(move) : move;
}

void fray_put_step(FrayBuffer *out, FrayInput input, bool is_last)
{
    FrayVec3 move = {input.move_x, input.move_y, input.move_z};
    move = fray_vec3_scale(fray_vec3_finite(move) ? at_most_unit(move) : (FrayVec3){0}, AXIS_STEPS);
    fray_put_varint(out, (input.jump ? JUMP : 0) | (input.sprint ? SPRINT : 0) | (is_last ? LAST : 0));
    fray_put(out, (int8_t[]){(int8_t)lrintf(move.x), (int8_t)lrintf(move.y), (int8_t)lrintf(move.z)}, 3);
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
        return (FrayStreamItem){
            .is_request = true, .request = head - FIRST_REQUEST, .payload = fray_take_sized(in)};
    if (head > (JUMP | SPRINT | LAST)) fray_reader_fail(in);
    int8_t axes[3];
    fray_take(in, axes, sizeof axes);
    FrayVec3 move = at_most_unit(
        (FrayVec3){(float)axes[0] / AXIS_STEPS, (float)axes[1] / AXIS_STEPS, (float)axes[2] / AXIS_STEPS});
    return (FrayStreamItem){
        .is_last = head & LAST,
        .input = {
            .move_x = move.x, .move_y = move.y, .move_z = move.z, .jump = head & JUMP, .sprint = head & SPRINT}};
}
