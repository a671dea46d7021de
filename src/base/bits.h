// Sets of small integers, as arrays of `words` 64-bit words.
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool fray_bit(const uint64_t *set, uint32_t bit)
{
    return set[bit / 64] >> bit % 64 & 1;
}

static inline void fray_bit_set(uint64_t *set, uint32_t bit, bool on)
{
    set[bit / 64] = (set[bit / 64] & ~(UINT64_C(1) << bit % 64)) | (uint64_t)on << bit % 64;
}

static inline void fray_bits_clear(uint64_t *set, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++) set[i] = 0;
}

static inline void fray_bits_copy(uint64_t *set, const uint64_t *from, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++) set[i] = from[i];
}

static inline void fray_bits_keep(uint64_t *set, const uint64_t *kept, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++) set[i] &= kept[i];
}

static inline void fray_bits_add(uint64_t *set, const uint64_t *added, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++) set[i] |= added[i];
}

static inline void fray_bits_remove(uint64_t *set, const uint64_t *removed, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++) set[i] &= ~removed[i];
}

/// Sets `set` to the members of `from` that are not in `without`, and returns whether there are any.
static inline bool fray_bits_subtract(uint64_t *set, const uint64_t *from, const uint64_t *without, uint32_t words)
{
    uint64_t any = 0;
    for (uint32_t i = 0; i < words; i++) any |= set[i] = from[i] & ~without[i];
    return any != 0;
}

static inline bool fray_bits_any(const uint64_t *set, uint32_t words)
{
    uint64_t any = 0;
    for (uint32_t i = 0; i < words; i++) any |= set[i];
    return any != 0;
}

static inline bool fray_bits_equal(const uint64_t *a, const uint64_t *b, uint32_t words)
{
    uint64_t differ = 0;
    for (uint32_t i = 0; i < words; i++) differ |= a[i] ^ b[i];
    return !differ;
}

/// Visits each member in ascending order. `break` does not leave the loop.
#define FRAY_EACH_BIT(bit, set, words)                                                                             \
    for (uint32_t bit##_word = 0, bit; bit##_word < (words); bit##_word++)                                         \
        for (uint64_t bit##_left = (set)[bit##_word];                                                              \
             bit##_left && ((bit) = bit##_word * 64 + (uint32_t)__builtin_ctzll(bit##_left), true);                \
             bit##_left &= bit##_left - 1)
