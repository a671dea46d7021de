// A tick can arrive late but never early, so the quickest recent one is the best measure of the server's time.
#include <math.h>

#include "client/parts.h"

/// Seconds a second. The estimate slips back at least as fast as two clocks can drift apart.
static const double SLIP = 0.002;
/// A tick this much later than expected means that the server or the route has changed, rather than jitter.
static const double JUMP_SECONDS = 1;
static const double LATENESS_HALF_LIFE = 3, MOST_DELAY = 0.5, SPARE_DELAY = 0.01;
/// Playback runs at most this much faster or slower while its delay changes.
static const double EASING = 0.1;

void fray_clock_hear(FrayClock *clock, double server_time, double now)
{
    double offset = server_time - now, elapsed = now - clock->heard_at;
    if (!clock->is_set || offset < clock->offset - JUMP_SECONDS)
        *clock = (FrayClock){.is_set = true, .offset = offset, .delay = clock->delay};
    clock->offset = fmax(offset, clock->offset - SLIP * fmin(elapsed, 10));
    clock->lateness = fmax(clock->offset - offset, clock->lateness * exp2(-elapsed / LATENESS_HALF_LIFE));
    clock->heard_at = now;
}

void fray_clock_advance(FrayClock *clock, double tick_seconds, double elapsed)
{
    double wanted = fmin(tick_seconds + clock->lateness + SPARE_DELAY, MOST_DELAY), step = EASING * elapsed;
    clock->delay = clock->delay > 0 ? fmin(fmax(wanted, clock->delay - step), clock->delay + step) : wanted;
}
