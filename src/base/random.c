#include "base/random.h"

static uint64_t rotate(uint64_t bits, int by)
{
    return bits << by | bits >> (64 - by);
}

FrayRandom fray_random_seeded(uint64_t seed)
{
    // SplitMix64 spreads the seed, so that near seeds give unrelated streams and no state is all zero.
    FrayRandom random;
    for (int i = 0; i < 4; i++) {
        uint64_t mixed = seed += UINT64_C(0x9e3779b97f4a7c15);
        mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
        mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
        random.words[i] = mixed ^ mixed >> 31;
    }
    return random;
}

uint64_t fray_random_next(FrayRandom *random)
{
    uint64_t a = random->words[0], b = random->words[1], c = random->words[2] ^ a, d = random->words[3] ^ b;
    *random = (FrayRandom){{a ^ d, b ^ c, c ^ b << 17, rotate(d, 45)}};
    return rotate(b * 5, 7) * 9;
}

uint64_t fray_random_up_to(FrayRandom *random, uint64_t most)
{
    uint64_t mask = most ? UINT64_MAX >> __builtin_clzll(most) : 0;
    for (;;) {
        uint64_t drawn = fray_random_next(random) & mask;
        if (drawn <= most) return drawn;
    }
}

double fray_random_share(FrayRandom *random)
{
    return (double)(fray_random_next(random) >> 11) * 0x1p-53;
}
