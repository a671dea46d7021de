// What the encoder and the decoder must agree on.
#pragma once

#include "schema/type.h"

/// A number starts with a varint: one of these, or FRAY_NUMBER_WHOLE plus a zigzagged whole number.
enum { FRAY_NUMBER_DOUBLE, FRAY_NUMBER_FLOAT, FRAY_NUMBER_WHOLE };

/// A changed list or map is a run of varints, `count << 2 | edit`. Zero ends it and keeps the rest.
typedef enum FrayEdit { FRAY_EDIT_KEEP, FRAY_EDIT_DROP, FRAY_EDIT_INSERT, FRAY_EDIT_CHANGE } FrayEdit;

static inline bool fray_int_is_unsigned(const FrayType *type)
{
    return type->has_min && type->min >= 0;
}

static inline uint32_t fray_items_per_entry(const FrayType *type)
{
    return type->kind == FRAY_TYPE_MAP ? 2 : 1;
}
