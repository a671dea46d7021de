// Health, the one damage path, death and respawning.
#pragma once

#include "world/world.h"

typedef struct FrayVitals {
    double health, max_health;
} FrayVitals;

typedef struct FrayCombat FrayCombat;

typedef struct FrayHealth {
    FrayKernel *kernel;
    FrayWorld *world;
    FrayCombat *combat; ///< Set when that is installed.
    FrayTable *vitals, *revival;
    FrayEvent *hurt, *killed, *respawning, *spawned;
    const FrayFunction *revive;
} FrayHealth;

/// It needs the world's module.
extern const FrayModuleDef fray_health_module;
extern const FrayType fray_type_max_health;

bool fray_health_is_alive(const FrayHealth *health, FrayEntity body);
/// Applies the stats, emits `hurt`, and takes what that and shields leave. It is refused as "dead" or
/// "invulnerable".
FrayStatus fray_health_hurt(FrayHealth *health, FrayEntity victim, FrayEntity by, double amount);
/// It is refused as "dead".
FrayStatus fray_health_heal(FrayHealth *health, FrayEntity body, double amount);
/// Sets the base of `max_health`, without healing.
void fray_health_set_most(FrayHealth *health, FrayEntity body, double amount);
/// Has a person join at a spawn point, with `joined` and then `spawned`.
void fray_health_welcome(FrayHealth *health, FrayEntity player);
void fray_npcs_declare(FrayModule *module);
