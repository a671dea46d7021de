// Allocation. Running out of memory ends the process, so no caller checks for it: whatever a script or
// a client can grow has a limit of its own, far below that point.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FRAY_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FRAY_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FRAY_MAX(a, b) ((a) > (b) ? (a) : (b))
#define FRAY_PRINTF(text, first) __attribute__((format(printf, text, first)))

/// Returns `size` zeroed bytes, to be released with `free`.
__attribute__((returns_nonnull)) void *fray_alloc(size_t size);
__attribute__((returns_nonnull)) void *fray_realloc(void *block, size_t size);
/// Returns a terminated copy of `length` bytes, to be released with `free`.
char *fray_copy_text(const char *text, size_t length);

/// A growable array. The zero value is empty; `free(array.items)` releases it.
#define FRAY_ARRAY(Item)                                                                                           \
    struct {                                                                                                       \
        Item *items;                                                                                               \
        uint32_t count, capacity;                                                                                  \
    }

/// Grows `items` to hold at least `wanted`, zeroing what it adds.
__attribute__((returns_nonnull)) void *fray_array_grow(void *items, uint32_t *capacity, size_t wanted,
                                                       size_t item_size);

#define FRAY_RESERVE(array, wanted)                                                                                \
    ((wanted) > (array).capacity                                                                                   \
         ? (void)((array).items = fray_array_grow((array).items, &(array).capacity, (wanted),                      \
                                                  sizeof(__typeof__(*(array).items))))                             \
         : (void)0)

#define FRAY_PUSH(array, ...)                                                                                      \
    (FRAY_RESERVE(array, (array).count + 1), (array).items[(array).count++] = (__VA_ARGS__))

/// Takes every item equal to `unwanted` out of an array of scalars or pointers, keeping the order of the rest.
#define FRAY_REMOVE(array, unwanted)                                                                               \
    do {                                                                                                           \
        uint32_t kept_ = 0;                                                                                        \
        for (uint32_t at_ = 0; at_ < (array).count; at_++)                                                         \
            if ((array).items[at_] != (unwanted)) (array).items[kept_++] = (array).items[at_];                     \
        (array).count = kept_;                                                                                     \
    } while (0)

/// Visits each item through a pointer. The array must not grow meanwhile.
#define FRAY_EACH(item, array)                                                                                     \
    for (__typeof__(*(array).items) *item = (array).items; (item) && (item) < (array).items + (array).count;       \
         (item)++)

/// Memory that is released all at once. The zero value is empty.
typedef struct FrayArena {
    struct FrayArenaBlock *newest;
    size_t total;
} FrayArena;

/// Returns zeroed bytes, aligned for any of Fray's types, that live as long as the arena.
__attribute__((returns_nonnull)) void *fray_arena_alloc(FrayArena *arena, size_t size);
void *fray_arena_copy(FrayArena *arena, const void *bytes, size_t size);
const char *fray_arena_text(FrayArena *arena, const char *text);
FRAY_PRINTF(2, 3) const char *fray_arena_format(FrayArena *arena, const char *format, ...);
void fray_arena_destroy(FrayArena *arena);
