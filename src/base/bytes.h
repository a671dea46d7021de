// Writing and reading bytes. Numbers are little-endian; a varint holds seven bits a byte, lowest first.
#pragma once

#include "base/memory.h"

/// Growable bytes. The zero value is empty; `free(buffer.data)` releases it.
typedef struct FrayBuffer {
    uint8_t *data;
    size_t size, capacity;
} FrayBuffer;

void fray_buffer_grow(FrayBuffer *buffer, size_t extra);

/// Returns room for `extra` bytes past the end, without counting them in `size`.
static inline uint8_t *fray_buffer_room(FrayBuffer *buffer, size_t extra)
{
    if (buffer->capacity - buffer->size <= extra) fray_buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline void fray_put(FrayBuffer *buffer, const void *bytes, size_t size)
{
    if (size) memcpy(fray_buffer_room(buffer, size), bytes, size);
    buffer->size += size;
}

static inline void fray_put_byte(FrayBuffer *buffer, unsigned byte)
{
    *fray_buffer_room(buffer, 1) = (uint8_t)byte;
    buffer->size++;
}

static inline void fray_put_varint(FrayBuffer *buffer, uint64_t number)
{
    uint8_t *at = fray_buffer_room(buffer, 10);
    for (; number > 127; number >>= 7) *at++ = (uint8_t)(number | 128);
    *at++ = (uint8_t)number;
    buffer->size = (size_t)(at - buffer->data);
}

/// Zigzag: numbers near zero are short whatever their sign.
static inline void fray_put_signed(FrayBuffer *buffer, int64_t number)
{
    fray_put_varint(buffer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

/// Writes a length and then the bytes.
void fray_put_sized(FrayBuffer *buffer, const void *bytes, size_t size);
/// As `fray_put_sized`; NULL is written as the empty string.
void fray_put_string(FrayBuffer *buffer, const char *text);
/// Appends text with no length or terminator.
void fray_put_text(FrayBuffer *buffer, const char *text);
FRAY_PRINTF(2, 3) void fray_put_format(FrayBuffer *buffer, const char *format, ...);
/// Returns the contents, terminated. The pointer expires at the next write.
char *fray_buffer_text(FrayBuffer *buffer);

/// A read past the end sets `failed` and gives zeroes, so a decoder may check once, when it is done.
typedef struct FrayReader {
    const uint8_t *at, *end;
    bool failed;
} FrayReader;

static inline FrayReader fray_reader(const void *bytes, size_t size)
{
    return (FrayReader){.at = bytes, .end = size ? (const uint8_t *)bytes + size : bytes};
}

static inline size_t fray_reader_left(const FrayReader *reader)
{
    return (size_t)(reader->end - reader->at);
}

/// Marks the input as malformed and skips what is left of it. Returns false.
static inline bool fray_reader_fail(FrayReader *reader)
{
    reader->at = reader->end;
    reader->failed = true;
    return false;
}

static inline uint8_t fray_take_byte(FrayReader *reader)
{
    return reader->at < reader->end ? *reader->at++ : fray_reader_fail(reader);
}

uint64_t fray_take_varint(FrayReader *reader);
int64_t fray_take_signed(FrayReader *reader);
/// Reads a varint and fails unless it is below `limit`.
uint32_t fray_take_below(FrayReader *reader, size_t limit);
/// Reads how many things follow, each of at least a byte, so a false count cannot size an allocation.
uint32_t fray_take_count(FrayReader *reader);
void fray_take(FrayReader *reader, void *bytes, size_t size);
/// Reads what `fray_put_sized` wrote, as a reader over those bytes.
FrayReader fray_take_sized(FrayReader *reader);
const char *fray_take_string(FrayReader *reader, FrayArena *arena);

#define FRAY_HASH_START UINT64_C(0xcbf29ce484222325)
/// Folds bytes into a running FNV-1a hash.
uint64_t fray_hash(uint64_t hash, const void *bytes, size_t size);
