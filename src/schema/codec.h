// Values as bytes. Both ends know the type, so the bytes carry no tags. docs/protocol.md gives the format.
#pragma once

#include "base/bytes.h"
#include "schema/check.h"

void fray_encode(FrayBuffer *out, const FrayType *type, FrayValue value);
void fray_encode_struct(FrayBuffer *out, const FrayType *record, const void *data);
/// Writes what turns `before` into `after`. One changed element of a long list costs about one element.
void fray_encode_change(FrayBuffer *out, const FrayType *type, FrayValue before, FrayValue after);
void fray_encode_entity(FrayBuffer *out, FrayEntity entity);

typedef struct FrayDecoder {
    FrayReader *in;
    FrayChecker checker;
    /// The bytes are the server's, whose C code may hold values outside a type's limits: check only their shape.
    bool trusted;
} FrayDecoder;

/// These return false for malformed bytes and, unless trusted, for a value that its type refuses or text that is
/// not UTF-8. No input can make them read out of bounds or allocate more than a small multiple of its size.
bool fray_decode(FrayDecoder *decoder, const FrayType *type, FrayValue *value);
bool fray_decode_struct(FrayDecoder *decoder, const FrayType *record, void *data);
/// Applies what `fray_encode_change` wrote to `*value`.
bool fray_decode_change(FrayDecoder *decoder, const FrayType *type, FrayValue *value);
FrayEntity fray_decode_entity(FrayReader *in);
