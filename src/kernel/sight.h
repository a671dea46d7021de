// Who is shown each entity: those whom its kind's group, its own `read_by` and every module's mask allow, and who
// are shown its carrier. People are always shown their own bodies. Sight is worked out once a tick, for the
// entities touched.
#pragma once

#include "kernel/groups.h"

/// Takes out of `seats` whoever may not see the entity. Its module calls `fray_sight_touch` when that changes.
typedef void (*FrayMaskFn)(void *self, FrayEntity entity, uint64_t *seats);

typedef struct FrayMask {
    FrayModule *module;
    FrayMaskFn narrow;
} FrayMask;

typedef struct FrayOwnership {
    FrayEntity owner;
} FrayOwnership;

typedef struct FrayVisibility {
    FrayValue read_by; ///< Nil for everyone.
} FrayVisibility;

typedef struct FraySighting {
    uint32_t generation; ///< Of the entity that `shown` was worked out for.
    bool touched;
} FraySighting;

typedef struct FraySight {
    FrayTable *ownership, *visibility;
    FrayTable *carried; ///< Its rows begin with a carrier, which is never carried itself. May be NULL.
    FrayWatcher *watcher;
    FRAY_ARRAY(FrayMask) masks;
    FRAY_ARRAY(FraySighting) sightings; ///< By slot.
    FRAY_ARRAY(uint64_t) shown;         ///< A set of seats for each slot.
    FRAY_ARRAY(uint32_t) touched;       ///< After an update: the slots whose sight or owner may have changed.
    uint64_t roster_seen;
} FraySight;

void fray_declare_mask(FrayModule *module, FrayMaskFn narrow);
void fray_sight_touch(FrayKernel *kernel, uint32_t slot);
void fray_sight_touch_kind(FrayKernel *kernel, const FrayKind *kind);
/// Call after `fray_groups_refresh`, and `fray_sight_settle` once `touched` has been read.
void fray_sight_update(FrayKernel *kernel);
void fray_sight_settle(FrayKernel *kernel);

/// Whether the last update knew of this entity.
bool fray_sight_has_met(const FrayKernel *kernel, FrayEntity entity);
/// The seats shown an entity as of the last update, or NULL if that did not know of it.
const uint64_t *fray_sight_of(const FrayKernel *kernel, FrayEntity entity);
/// The nearest of a kind and its parents that `show` has spoken of, or else the root.
const FrayKind *fray_kind_showing(const FrayKind *kind);
/// An entity with its owner: the one it was given, or else itself if it is a player.
FraySubject fray_subject(const FrayKernel *kernel, FrayEntity entity);

void fray_sight_install(FrayModule *engine);
void fray_sight_destroy(FraySight *sight);
