// The kits that ship with Fray.
#pragma once

#include "kernel/module.h"

/// Ends with NULL.
extern const FrayModuleDef *const fray_built_in_kits[];
