// The xoshiro256** generator. Its state is plain data, so a store can journal it.
#pragma once

#include <stdint.h>

typedef struct FrayRandom {
    uint64_t words[4];
} FrayRandom;

FrayRandom fray_random_seeded(uint64_t seed);
uint64_t fray_random_next(FrayRandom *random);
/// Uniform from 0 to `most`, both included.
uint64_t fray_random_up_to(FrayRandom *random, uint64_t most);
/// Uniform from 0 to just under 1.
double fray_random_share(FrayRandom *random);
