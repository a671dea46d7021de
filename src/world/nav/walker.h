// One NPC on its way. Only its order is state: the rest can be worked out again, as it is after a reload.
#pragma once

#include "world/mover.h"
#include "world/nav/crowd.h"
#include "world/nav/planner.h"

/// A body's row.
typedef struct FrayOrder {
    FrayValue goal; ///< Nil for none.
    float within;
    bool sprint;
    bool is_reported; ///< As unreachable.
} FrayOrder;

typedef enum FrayProgress {
    FRAY_PROGRESS_GOING,
    FRAY_PROGRESS_CUT_OFF, ///< It cannot arrive, and is going as near as it can.
    FRAY_PROGRESS_ARRIVED,
    FRAY_PROGRESS_GAVE_UP,
} FrayProgress;

typedef struct FrayWalker {
    FrayEntity npc;
    FrayRoute route;
    uint64_t tick;         ///< The last in which it had an order.
    uint64_t changes;      ///< How often the level had changed by then.
    uint32_t presence;     ///< In this tick's crowd.
    bool flies, is_astray; ///< Others have pushed it off its line.
    FrayFoothold foothold; ///< Kept up only while it is astray.
    float ground;          ///< The height at which it last stood.

    FrayVec3 heading, from; ///< Of this tick's step.
    float length;           ///< That it meant the step to have.
    FrayDodge dodge;

    // Headway is judged over short spells.
    float seconds, meant, made;
    FrayVec3 ends[2]; ///< Where it was after the last two, if `spells` has counted so many.
    uint8_t spells, stalls, waits, squeezes;

    float skirted;    ///< Metres, in search of a place among those who have settled.
    bool has_settled; ///< It came to rest at `rest`, for the sake of `spot`, and has not walked since.
    FrayVec3 rest, spot;
} FrayWalker;

// In a tick, these are called in this order.

/// Has its route sought again if that no longer serves.
void fray_walker_prepare(FrayWalker *walker, const FrayWorld *world, const FrayOrder *order);
/// How others see it. `walker` may be NULL.
FrayPresence fray_walker_presence(const FrayWalker *walker, const FrayWorld *world, FrayEntity body);
FrayInput fray_walker_steer(FrayWalker *walker, const FrayTiles *tiles, FrayCrowd *crowd, const FrayOrder *order);
/// Once the mover has taken its step.
FrayProgress fray_walker_judge(FrayWalker *walker, FrayWorld *world, const FrayOrder *order);
