// Actions: what keys and buttons do. A player's own bindings come before the game's.
#pragma once

#include "kernel/kernel.h"
#include "view/camera.h"
#include "view/keys.h"

/// What the player's hands are doing. It outlives each load.
typedef struct FrayDevices {
    bool held[FRAY_KEY_COUNT];
    float stick_right, stick_forward;
    FrayCamera camera;
} FrayDevices;

typedef struct FrayAction {
    const char *name;
    int key, pad; ///< -1 for none.
    FrayValue touch, request, on_press, on_release;
    bool pressed; ///< Since the last step, so that a tap shorter than one still counts.
} FrayAction;

typedef struct FrayActions {
    FrayKernel *kernel;
    FRAY_ARRAY(FrayAction) list;
    const FrayMember *bindings; ///< A saved map from a key's name to an action's, or to a request as typed.
} FrayActions;

extern const FrayModuleDef fray_actions_module;

/// A key has gone down or come up.
void fray_actions_key(FrayActions *actions, int key, bool down);
/// False if there is no action of that name.
bool fray_actions_trigger(FrayActions *actions, const char *name, bool down);
/// The input of the next step.
FrayInput fray_actions_input(const FrayActions *actions, const FrayDevices *devices);
/// Forgets the taps that a step has now used.
void fray_actions_settle(FrayActions *actions);
/// Binds a key to an action or a request, or with NULL gives it back to the game. False, with `kernel->error`.
bool fray_actions_bind(FrayActions *actions, const char *key, const char *to);

/// Queues a request as a player types it: `buy item=3`. False, with `kernel->error`, if it does not fit.
bool fray_request_typed(FrayKernel *kernel, const char *line);
