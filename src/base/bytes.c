#include "base/bytes.h"

#include <stdarg.h>
#include <stdio.h>

void fray_buffer_grow(FrayBuffer *buffer, size_t extra)
{
    buffer->capacity = FRAY_MAX(buffer->capacity * 2, buffer->size + extra + 64);
    buffer->data = fray_realloc(buffer->data, buffer->capacity);
}

void fray_put_sized(FrayBuffer *buffer, const void *bytes, size_t size)
{
    fray_put_varint(buffer, size);
    fray_put(buffer, bytes, size);
}

void fray_put_string(FrayBuffer *buffer, const char *text)
{
    fray_put_sized(buffer, text, text ? strlen(text) : 0);
}

void fray_put_text(FrayBuffer *buffer, const char *text)
{
    fray_put(buffer, text, strlen(text));
}

void fray_put_format(FrayBuffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf((char *)fray_buffer_room(buffer, length + 1), length + 1, format, arguments);
    va_end(arguments);
    buffer->size += length;
}

char *fray_buffer_text(FrayBuffer *buffer)
{
    *fray_buffer_room(buffer, 1) = 0;
    return (char *)buffer->data;
}

uint64_t fray_take_varint(FrayReader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = fray_take_byte(reader);
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) return reader->failed ? 0 : number;
    }
    return fray_reader_fail(reader);
}

int64_t fray_take_signed(FrayReader *reader)
{
    uint64_t zigzag = fray_take_varint(reader);
    return (int64_t)(zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1);
}

uint32_t fray_take_below(FrayReader *reader, size_t limit)
{
    uint64_t number = fray_take_varint(reader);
    return number < limit ? (uint32_t)number : fray_reader_fail(reader);
}

uint32_t fray_take_count(FrayReader *reader)
{
    uint64_t count = fray_take_varint(reader);
    return count <= fray_reader_left(reader) ? (uint32_t)count : fray_reader_fail(reader);
}

void fray_take(FrayReader *reader, void *bytes, size_t size)
{
    if (fray_reader_left(reader) < size) {
        fray_reader_fail(reader);
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, reader->at, size);
    reader->at += size;
}

FrayReader fray_take_sized(FrayReader *reader)
{
    size_t size = fray_take_count(reader);
    if (!size) return fray_reader("", 0);
    reader->at += size;
    return fray_reader(reader->at - size, size);
}

const char *fray_take_string(FrayReader *reader, FrayArena *arena)
{
    FrayReader text = fray_take_sized(reader);
    return memcpy(fray_arena_alloc(arena, fray_reader_left(&text) + 1), text.at, fray_reader_left(&text));
}

uint64_t fray_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}
