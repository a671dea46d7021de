// Where things were over the last second. A client draws others between two of their ticks from this, and the
// server judges a shot from its own copy by the same rule, so that it sees what the shooter saw.
#pragma once

#include "world/world.h"

typedef struct FrayPose {
    FrayVec3 position;
    float facing;
} FrayPose;

/// Notes where things are as of a tick: on a client everything that it is shown, and on the server the bodies.
void fray_trails_record(FrayWorld *world, uint64_t tick);
/// Where an entity was at a moment between ticks. A teleport is never drawn on its way.
FrayPose fray_trail_pose(const FrayWorld *world, FrayEntity entity, double tick);

/// A moment that a client claims to have seen, held between now and the `rewind_ms` setting.
double fray_rewind_limit(const FrayWorld *world, double tick);
/// Notes the moment at which a person was drawing others when they made the request that is about to run.
void fray_rewind_claim(FrayWorld *world, FrayEntity person, double tick);
/// That moment, within the limit. For an NPC, or a person who has made no request, it is now.
double fray_rewind_view_of(const FrayWorld *world, FrayEntity body);

void fray_trails_declare(FrayModule *module);
void fray_trails_destroy(FrayTrails *trails);
