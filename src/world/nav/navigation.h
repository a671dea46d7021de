// How NPCs find their way. Only the server has this.
#pragma once

#include "world/mover.h"

/// It needs the world's module.
extern const FrayModuleDef fray_navigation_module;
