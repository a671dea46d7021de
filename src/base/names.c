#include "base/names.h"

#include "base/bytes.h"

static uint32_t *bucket_of(const FrayNames *names, const char *name)
{
    uint32_t mask = names->bucket_count - 1;
    uint32_t at = (uint32_t)fray_hash(FRAY_HASH_START, name, strlen(name)) & mask;
    while (names->buckets[at] && strcmp(names->entries.items[names->buckets[at] - 1].name, name) != 0)
        at = (at + 1) & mask;
    return &names->buckets[at];
}

void *fray_names_find(const FrayNames *names, const char *name)
{
    uint32_t found = names->bucket_count ? *bucket_of(names, name) : 0;
    return found ? names->entries.items[found - 1].value : NULL;
}

void fray_names_put(FrayNames *names, const char *name, void *value)
{
    if (names->entries.count * 2 >= names->bucket_count) {
        names->bucket_count = FRAY_MAX(names->bucket_count * 2, 8);
        free(names->buckets);
        names->buckets = fray_alloc(names->bucket_count * sizeof *names->buckets);
        for (uint32_t i = 0; i < names->entries.count; i++) *bucket_of(names, names->entries.items[i].name) = i + 1;
    }
    uint32_t *bucket = bucket_of(names, name);
    if (*bucket) {
        names->entries.items[*bucket - 1].value = value;
        return;
    }
    FRAY_PUSH(names->entries, (FrayNamed){name, value});
    *bucket = names->entries.count;
}

void fray_names_destroy(FrayNames *names)
{
    free(names->entries.items);
    free(names->buckets);
    *names = (FrayNames){0};
}
