// One player's end of a game: their copy of the state, the game's client scripts, their controls, and what to draw.
// It does no I/O and reads no clock. `now` is always the host's own steady time, in seconds.
#pragma once

#include "fray/types.h"

typedef struct FrayClient FrayClient;
struct FrayModuleDef;

typedef struct FrayClientDef {
    const char *name;  ///< What the player would like to be called. May be empty.
    const char *saved; ///< What `fray_client_saved` last gave for this game, or NULL.
    uint64_t seed;
    const struct FrayModuleDef *const *kits; ///< Ends with NULL, and outlives the client. May be NULL.
    FrayLog log;
    /// Carries one whole message to the server, in order.
    void (*send)(void *context, const uint8_t *bytes, size_t size);
    void *context;
} FrayClientDef;

typedef enum FrayClientStatus {
    FRAY_CLIENT_OFFLINE, ///< Connecting, or connecting again, is worth trying.
    FRAY_CLIENT_JOINING,
    FRAY_CLIENT_PLAYING,
    FRAY_CLIENT_DISMISSED, ///< The server does not want it back.
} FrayClientStatus;

FrayClient *fray_client_create(const FrayClientDef *def);
void fray_client_destroy(FrayClient *client);

/// A connection has opened: says hello.
void fray_client_connected(FrayClient *client);
void fray_client_disconnected(FrayClient *client);
/// Gives up the player's place at once, rather than after the server's grace period.
void fray_client_leave(FrayClient *client);
/// Takes one message. If that changes the status to offline or dismissed, close the connection.
void fray_client_receive(FrayClient *client, const uint8_t *bytes, size_t size, double now);
FrayClientStatus fray_client_status(const FrayClient *client);
/// Why the server said goodbye, for the player to read; empty if it has not.
const char *fray_client_farewell(FrayClient *client);

/// Sends the steps that are due, and the requests that wait. A client that draws nothing needs only this.
void fray_client_advance(FrayClient *client, double now);
/// Runs the scripts' handlers and timers, brings the UI up to date, and advances.
void fray_client_frame(FrayClient *client, double now);

/// How the connection has fared since the client was made.
typedef struct FrayClientStats {
    double round_trip; ///< Seconds from sending a step to hearing that it ran, averaged; zero before the first.
    double delay;      ///< Seconds by which others are drawn behind the latest tick.
    double
        corrections; ///< Ticks that put the player's body somewhere other than predicted. Teleports do not count.
    double largest_correction; ///< Metres.
    double bytes_received;
} FrayClientStats;

const FrayClientStats *fray_client_stats(FrayClient *client);

// What the player does.

/// A key by its name in docs/client.md or its `KeyboardEvent.code`; also `mouse1`, and `pad_a` and its kin.
void fray_client_key(FrayClient *client, const char *key, bool down);
void fray_client_release_keys(FrayClient *client);
/// Holds a stick: 1 is fully right, or fully forward.
void fray_client_stick(FrayClient *client, float right, float forward);
/// Turns the camera by degrees, and multiplies its distance.
void fray_client_look(FrayClient *client, float right, float down, float zoom);
/// Holds an input in world space, which adds to the keys', until the next call.
void fray_client_hold(FrayClient *client, FrayInput input);
/// Presses and releases an action. False if there is none of that name.
bool fray_client_press(FrayClient *client, const char *action);
/// A line of chat, or a command.
void fray_client_command(FrayClient *client, const char *line);

typedef enum FrayUiEvent { FRAY_UI_CLICK, FRAY_UI_CHANGE, FRAY_UI_SUBMIT, FRAY_UI_CANCEL } FrayUiEvent;

/// `id` is an element's, from the last `fray_client_ui`. Cancelling element 0 closes the topmost dialog.
void fray_client_ui_event(FrayClient *client, uint32_t id, FrayUiEvent event, const char *text);

// What to show. Each result expires at the next call on this client.

/// The UI as JSON, or NULL if it is as it was at the last call.
const char *fray_client_ui(FrayClient *client);
/// The sounds and effects to play once, as JSON, or NULL if there have been none since the last call.
const char *fray_client_cues(FrayClient *client);
/// NULL unless playing.
const FrayScene *fray_client_scene(FrayClient *client);
/// How a thing in the scene looks, as JSON.
const char *fray_client_look_of(FrayClient *client, uint32_t id);
/// The values to keep for the next visit, as text.
const char *fray_client_saved(FrayClient *client);
