// Where players start.
#pragma once

#include "world/world.h"

typedef struct FraySpawnPoint {
    FrayVec3 position;
    double facing;
    FrayValue team;
} FraySpawnPoint;

/// Returns no entity, with `kernel->error`, at the limit.
FrayEntity fray_spawn_point_add(FrayWorld *world, FraySpawnPoint point);
/// The spawn point that suits a player's team and is farthest from the living, or else the origin.
FrayVec3 fray_spawn_point_for(const FrayWorld *world, FrayEntity body);
/// Teleports a player, and turns them as the spawn point there faces, if there is one.
void fray_spawn_point_arrive(FrayWorld *world, FrayEntity body, FrayVec3 position);

void fray_spawn_points_declare(FrayModule *module);
