// The names of keys and buttons.
#pragma once

#include "base/text.h"

enum { FRAY_KEY_COUNT = 160 };

/// A key's number, or -1. Case does not matter, and a browser's `KeyE`, `Digit1` or `ArrowUp` is understood.
int fray_key_named(const char *name);
FrayPhrase fray_key_name(int key);
/// Words the problem of a name that is no key's. Returns false.
bool fray_key_unknown(FrayProblem *problem, const char *name);
