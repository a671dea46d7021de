// Actions: what keys and buttons do. Each belongs to a scheme, and a key goes to the highest scheme that has a use
// for it. Which schemes are on, and what the player has rebound, is client state: so it is undone with a handler
// that fails, and redraws whatever UI read it.
#pragma once

#include "kernel/kernel.h"
#include "view/devices.h"

/// The engine's own schemes come first in the list. The first two are always on.
enum { FRAY_SCHEME_INTERFACE, FRAY_SCHEME_GAME, FRAY_SCHEME_FLYING, FRAY_SCHEME_SPECTATING };
/// Likewise its actions.
enum {
    FRAY_ACTION_FORWARD,
    FRAY_ACTION_BACK,
    FRAY_ACTION_LEFT,
    FRAY_ACTION_RIGHT,
    FRAY_ACTION_JUMP,
    FRAY_ACTION_SPRINT,
    FRAY_ACTION_DESCEND,
};
/// Presses an action as a key does: a finger on its button, or a test.
enum { FRAY_FINGER = FRAY_KEY_COUNT };

typedef struct FrayScheme {
    const char *name, *label;
    bool exclusive; ///< While it is on, those below it do nothing, except the interface.
} FrayScheme;

typedef struct FrayAction {
    const char *name, *label;
    const char *id; ///< `scheme.name`
    uint32_t scheme;
    int key, spare_key, pad; ///< As the game has them; -1 for none.
    const char *touch;       ///< What its button says, or NULL if it has none.
    FrayValue request, on_press, on_release;
    uint64_t pressers[FRAY_FINGER / 64 + 1]; ///< The keys whose release it is owed, whatever has changed since.
    bool tapped;                             ///< Since the last step, so that a tap shorter than one still counts.
} FrayAction;

typedef struct FrayActions {
    FrayKernel *kernel;
    FrayDevices *devices; ///< Set by whoever installs the module.
    FRAY_ARRAY(FrayAction) list;
    FRAY_ARRAY(FrayScheme) schemes;
    const FrayMember *schemes_on; ///< A list of positions in `schemes`, the highest last.
    const FrayMember *bindings;   ///< Saved: from a key's name to an action's, or to a request as typed.
    const FrayMember *choices[2]; ///< Saved: from an action's id to the name of its key, and of its pad button.
} FrayActions;

extern const FrayModuleDef fray_actions_module;

/// How the player asks to move, as they see it.
typedef struct FrayIntent {
    FrayTilt move;
    bool jump, sprint, descend;
} FrayIntent;

/// A key has gone down or come up. Returns whether it did anything.
bool fray_actions_key(FrayActions *actions, int key, bool down);
/// Presses or releases an action by its name or id, unless its scheme is off. False if there is none.
bool fray_actions_trigger(FrayActions *actions, const char *name, bool down);
FrayIntent fray_actions_intent(const FrayActions *actions);
/// Forgets the taps that a step has now used.
void fray_actions_settle(FrayActions *actions);
/// Of the actions with a name or id, the one in the highest scheme. NULL, with `kernel->error`, if there is none.
FrayAction *fray_action_find(const FrayActions *actions, const char *name);

static inline bool fray_action_is_named(const FrayAction *action, const char *name)
{
    return strcmp(action->name, name) == 0 || strcmp(action->id, name) == 0;
}

/// Reads a request as a player types it: `buy item=3`. NULL, with `kernel->error`, if it does not fit.
const FrayEvent *fray_request_read(FrayKernel *kernel, const char *line, FrayValue *payload);
/// Reads one and queues it.
bool fray_request_typed(FrayKernel *kernel, const char *line);

// schemes.c
void fray_schemes_declare(FrayModule *module);
/// Finds or adds a scheme.
uint32_t fray_scheme_named(FrayActions *actions, const char *name);
/// Higher for a scheme that comes first, and negative for one that is off or shut out.
int fray_scheme_rank(const FrayActions *actions, uint32_t scheme);
void fray_scheme_switch(FrayActions *actions, uint32_t scheme, bool on);

// bindings.c
void fray_bindings_declare(FrayModule *module);
/// What `/bind` has given a key; empty if nothing.
const char *fray_binding_of(const FrayActions *actions, int key);
/// Whether a key is the action's, as the player has it.
bool fray_action_has_key(const FrayActions *actions, const FrayAction *action, int key);
/// Binds a key to an action or a request, or with NULL gives it back to the game. False, with `kernel->error`.
bool fray_actions_bind(FrayActions *actions, const char *key, const char *to);
