// Running what clients send. A body earns one step a tick, however many its client asks for.
#include <math.h>

#include "server/room.h"

/// How long a late step is waited for, and how far ahead of time steps may queue.
static const double JITTER_SECONDS = 0.25;
/// The share of a tick that all senders' requests may take, after which the rest wait their turn.
static const double REQUESTS_SHARE = 0.5;

bool fray_stream_accept(const FrayServer *server, FrayStream *stream, FrayReader *in)
{
    uint64_t load = fray_take_varint(in), number = fray_take_varint(in);
    if (in->failed || load > server->load_number) return false;
    // It crossed with a briefing, after which the client sends its requests again.
    if (load < server->load_number) return true;
    if (number > stream->received + 1) return false;
    for (; fray_reader_left(in); number++) {
        const uint8_t *start = in->at;
        FrayStreamItem item = fray_take_stream_item(in);
        if (in->failed) return false;
        if (number <= stream->received) continue;
        fray_put(&stream->items, start, (size_t)(in->at - start));
        stream->received = number;
        stream->steps_queued += !item.is_request;
    }
    return true;
}

static void serve(FrayServer *server, const FraySession *session, const FrayStreamItem *item)
{
    FrayServerCounts *counts = &server->counts;
    const FrayEvents *events = &server->load->kernel->events;
    bool is_known = item->request < events->requests.count;
    switch (is_known ? fray_request_serve(events->requests.items[item->request], session->player, item->payload)
                     : FRAY_DROP_INVALID) {
    case FRAY_DROP_RATE: counts->too_often++; break;
    case FRAY_DROP_TIME: counts->over_time++; break;
    case FRAY_DROP_WAITING: counts->too_many_waiting++; break;
    case FRAY_DROP_INVALID: counts->invalid_requests++; break;
    default: break;
    }
}

// Returns false if it stopped at a request that it was not allowed to serve.
static bool run_items(FrayServer *server, FraySession *session, uint32_t allowance, bool may_serve)
{
    FrayStream *stream = &session->stream;
    FrayReader in = fray_reader(stream->items.data + stream->taken, stream->items.size - stream->taken);
    while (fray_reader_left(&in)) {
        FrayStreamItem item = fray_take_stream_item(&in);
        if (item.is_request) {
            if (!may_serve) return false;
            serve(server, session, &item);
        } else {
            // Steps that could never be earned in time are passed over, so that they delay nothing behind them.
            bool is_excess = stream->steps_queued > stream->credit + allowance;
            if (!is_excess && !stream->credit) break;
            if (!is_excess) fray_world_step(server->load->world, session->player, item.input);
            stream->credit -= !is_excess;
            stream->steps_queued--;
            stream->stepping = !item.is_last;
            stream->unacknowledged = stream->processed + 1;
        }
        stream->processed++;
        stream->taken = stream->items.size - fray_reader_left(&in);
    }
    return true;
}

static bool run_stream(FrayServer *server, FraySession *session, uint32_t allowance, bool may_serve)
{
    FrayStream *stream = &session->stream;
    stream->credit++;
    bool finished = stream->taken == stream->items.size || run_items(server, session, allowance, may_serve);
    if (stream->taken && stream->taken >= stream->items.size / 2) {
        stream->items.size -= stream->taken;
        memmove(stream->items.data, stream->items.data + stream->taken, stream->items.size);
        stream->taken = 0;
    }
    for (; stream->credit > (stream->stepping ? allowance : 0); stream->credit--)
        fray_world_step(server->load->world, session->player, (FrayInput){0});
    return finished;
}

void fray_streams_run(FrayServer *server)
{
    const FrayKernel *kernel = server->load->kernel;
    uint32_t count = server->sessions.count, first = server->first_turn;
    uint32_t allowance = (uint32_t)ceil(JITTER_SECONDS / kernel->tick_seconds);
    double time_left = kernel->tick_seconds * REQUESTS_SHARE;
    bool deferred = false;
    server->first_turn = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t turn = (first + i) % count;
        FraySession *session = server->sessions.items[turn];
        if (!run_stream(server, session, allowance, time_left > 0) && !deferred) {
            deferred = true;
            server->first_turn = turn;
        }
        time_left -= kernel->players.seats.items[session->seat].spent;
    }
}
