// A map from names to pointers. It iterates in the order names were first put, never in hash order.
#pragma once

#include "base/memory.h"

typedef struct FrayNamed {
    const char *name;
    void *value;
} FrayNamed;

/// The zero value is empty. It borrows its names.
typedef struct FrayNames {
    FRAY_ARRAY(FrayNamed) entries;
    uint32_t *buckets; ///< Each holds an entry's position plus one, or zero.
    uint32_t bucket_count;
} FrayNames;

void *fray_names_find(const FrayNames *names, const char *name);
/// Adds `name`, or replaces its value.
void fray_names_put(FrayNames *names, const char *name, void *value);
void fray_names_destroy(FrayNames *names);
