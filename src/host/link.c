#include "host/link.h"

#include <math.h>

#include "fray/types.h"

double fray_lag_draw(FrayLag lag, FrayRandom *random)
{
    return (lag.latency + lag.jitter * fray_random_share(random)) / 2;
}

void fray_link_post(FrayLink *link, double due, const uint8_t *bytes, size_t size)
{
    FrayPacket packet = {due, size, NULL};
    if (bytes)
        packet.bytes = memcpy((uint8_t *)fray_alloc(FRAY_SEND_HEADROOM + size) + FRAY_SEND_HEADROOM, bytes, size);
    FRAY_PUSH(link->packets, packet);
    link->bytes += size;
}

static void release(FrayPacket packet)
{
    if (packet.bytes) free(packet.bytes - FRAY_SEND_HEADROOM);
}

double fray_link_deliver(FrayLink *link, double now, void (*receive)(void *context, FrayPacket packet),
                         void *context)
{
    uint32_t taken = 0;
    for (; taken < link->packets.count && link->packets.items[taken].due <= now + 1e-9; taken++) {
        FrayPacket packet = link->packets.items[taken];
        link->bytes -= packet.size;
        receive(context, packet);
        release(packet);
    }
    link->packets.count -= taken;
    if (taken) memmove(link->packets.items, link->packets.items + taken, link->packets.count * sizeof(FrayPacket));
    return link->packets.count ? link->packets.items[0].due : INFINITY;
}

void fray_link_clear(FrayLink *link)
{
    FRAY_EACH (packet, link->packets) release(*packet);
    free(link->packets.items);
    *link = (FrayLink){0};
}
