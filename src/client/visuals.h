// Visuals: the client halves of casts. Each running one is an `fx`, a piece of work that keeps what it makes.
#pragma once

#include "combat/performances.h"

typedef struct FrayVisuals {
    FrayCombat *combat;
    FrayKind *fx, *part;
    FrayTable *showings, *parts;
    const FrayFunction *expire;
    FrayNames defined;
} FrayVisuals;

/// The row of an fx.
typedef struct FrayShowing {
    FrayValue ability, visual; ///< The definition, and the name of what draws it.
    FrayEntity caster, target, performance;
    FrayVec3 origin, point, direction;
    FrayValue struck;
    double began;
    int32_t serial; ///< Zero for a wind-up's or a channel's.
    bool predicted, cut_short, is_over;
} FrayShowing;

/// It needs the module of combat, and comes before that of staging.
extern const FrayModuleDef fray_visuals_module;
extern const FrayType fray_type_fx;

// flourishes.c
/// Removes what an fx has made: everything, or all but what will go by itself.
void fray_flourishes_clear(FrayVisuals *visuals, FrayEntity fx, bool spares_timed);
void fray_flourishes_declare(FrayModule *module);
