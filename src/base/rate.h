// A token bucket: a steady rate, after a burst.
#pragma once

#include <stdbool.h>

/// The zero value is full.
typedef struct FrayBucket {
    double full_at; ///< When everything taken so far will have been earned back, in seconds.
} FrayBucket;

/// Takes `amount` if that much is there at `now`.
static inline bool fray_bucket_take(FrayBucket *bucket, double now, double amount, double rate, double burst)
{
    double full_at = (bucket->full_at > now ? bucket->full_at : now) + amount / rate;
    if (full_at - now > burst / rate + 1e-6) return false;
    bucket->full_at = full_at;
    return true;
}
