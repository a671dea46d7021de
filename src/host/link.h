// One direction of a slow connection: messages wait on it until they are due, and leave in order.
#pragma once

#include "base/memory.h"
#include "base/random.h"

typedef struct FrayPacket {
    double due;
    size_t size;
    uint8_t *bytes; ///< After FRAY_SEND_HEADROOM that may be written. NULL for the closing of the link.
} FrayPacket;

/// The zero value is empty.
typedef struct FrayLink {
    FRAY_ARRAY(FrayPacket) packets;
    size_t bytes;
} FrayLink;

/// A round trip takes `latency` seconds, and up to `jitter` more.
typedef struct FrayLag {
    double latency, jitter;
} FrayLag;

/// How long one message takes, one way.
double fray_lag_draw(FrayLag lag, FrayRandom *random);

void fray_link_post(FrayLink *link, double due, const uint8_t *bytes, size_t size);
/// Hands over what is due. As on a TCP connection, a late packet holds up those behind it. Returns when the next is
/// due, or infinity.
double fray_link_deliver(FrayLink *link, double now, void (*receive)(void *context, FrayPacket packet),
                         void *context);
void fray_link_clear(FrayLink *link);
