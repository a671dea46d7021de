#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

enum { ARENA_BLOCK_BYTES = 8192 };

struct FrayArenaBlock {
    struct FrayArenaBlock *older;
    size_t used, size;
    uint64_t data[];
};

void *fray_alloc(size_t size)
{
    void *block = calloc(1, size ? size : 1);
    if (!block) abort();
    return block;
}

void *fray_realloc(void *block, size_t size)
{
    block = realloc(block, size ? size : 1);
    if (!block) abort();
    return block;
}

char *fray_copy_text(const char *text, size_t length)
{
    return memcpy(fray_alloc(length + 1), text, length);
}

void *fray_array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = FRAY_MAX(wanted, FRAY_MAX((size_t)*capacity * 2, 4));
    if (grown > UINT32_MAX / item_size) abort();
    char *bytes = fray_realloc(items, grown * item_size);
    memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
    *capacity = (uint32_t)grown;
    return bytes;
}

void *fray_arena_alloc(FrayArena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    struct FrayArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < size) {
        size_t room = FRAY_MAX(size, ARENA_BLOCK_BYTES);
        block = fray_alloc(sizeof *block + room);
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
        arena->total += room;
    }
    void *bytes = (char *)block->data + block->used;
    block->used += size;
    return bytes;
}

void *fray_arena_copy(FrayArena *arena, const void *bytes, size_t size)
{
    return memcpy(fray_arena_alloc(arena, size), bytes, size);
}

const char *fray_arena_text(FrayArena *arena, const char *text)
{
    return text ? fray_arena_copy(arena, text, strlen(text) + 1) : NULL;
}

const char *fray_arena_format(FrayArena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = fray_arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void fray_arena_destroy(FrayArena *arena)
{
    while (arena->newest) {
        struct FrayArenaBlock *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
    arena->total = 0;
}
