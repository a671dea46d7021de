// The names of keys and buttons.
#pragma once

#include "base/text.h"

/// The pad's buttons come first, in the order of the W3C's standard mapping, and the mouse's next.
enum {
    FRAY_PAD_A,
    FRAY_PAD_B,
    FRAY_PAD_START = 9,
    FRAY_PAD_UP = 12,
    FRAY_PAD_DOWN,
    FRAY_PAD_LEFT,
    FRAY_PAD_RIGHT,
    FRAY_KEY_MOUSE_LEFT,
    FRAY_KEY_MOUSE_RIGHT,
    FRAY_KEY_MOUSE_MIDDLE,
    FRAY_KEY_UP = FRAY_KEY_MOUSE_LEFT + 5,
    FRAY_KEY_DOWN,
    FRAY_KEY_LEFT,
    FRAY_KEY_RIGHT,
    FRAY_KEY_ESCAPE,
    FRAY_KEY_ENTER,
    FRAY_KEY_SPACE,
    FRAY_KEY_COUNT = 109,
};

static inline bool fray_key_is_pad(int key)
{
    return key >= 0 && key < FRAY_KEY_MOUSE_LEFT;
}

/// A key's number, or -1. Case does not matter, and a browser's `KeyE`, `Digit1` or `ArrowUp` is understood.
int fray_key_named(const char *name);
/// Empty for -1.
const char *fray_key_name(int key);
/// What a prompt calls it. Empty for -1.
FrayPhrase fray_key_label(int key);
/// Words the problem of a name that is no key's. Returns false.
bool fray_key_unknown(FrayProblem *problem, const char *name);
/// A name as players read it: `buy_armor` is "Buy armor".
FrayPhrase fray_name_in_words(const char *name);
