// Health, the one damage path, death and respawning.
#pragma once

#include "world/world.h"

typedef struct FrayVitals {
    double health, max_health;
} FrayVitals;

typedef struct FrayHealth {
    FrayKernel *kernel;
    FrayWorld *world;
    FrayTable *vitals, *revival;
    FrayEvent *hurt, *killed, *respawning, *spawned;
    const FrayFunction *revive;
} FrayHealth;

/// It needs the world's module.
extern const FrayModuleDef fray_health_module;
extern const FrayType fray_type_max_health;

bool fray_health_is_alive(const FrayHealth *health, FrayEntity body);
/// Emits `hurt`, and takes what that leaves. It is refused as "dead".
FrayStatus fray_health_hurt(FrayHealth *health, FrayEntity victim, FrayEntity by, double amount);
/// Has a person join at a spawn point, with `joined` and then `spawned`.
void fray_health_welcome(FrayHealth *health, FrayEntity player);
void fray_npcs_declare(FrayModule *module);
