// The dead watch through the eyes of the living. A watcher is sent what `spectators` picks them for, and is shown
// what is near their target, so whom they may choose is a matter of privacy: by default, only their own team.
#pragma once

#include "combat/health.h"

typedef struct FraySpectating FraySpectating;

/// It needs the module of health.
extern const FrayModuleDef fray_spectating_module;

/// Whether a person is dead, and has somebody to watch.
bool fray_spectating_is_open(const FraySpectating *spectating, FrayEntity person);
