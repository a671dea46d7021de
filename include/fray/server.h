// One room: a game, and the people playing it, match after match. It does no I/O and reads no clock. Its host
// carries the messages, and calls `fray_server_tick` on time. Every call but `fray_server_interrupt` is made on one
// thread, and none from inside a callback.
#pragma once

#include "fray/types.h"

typedef struct FrayServer FrayServer;
typedef struct FrayConnection FrayConnection;
struct FrayModuleDef;

/// Carries whole messages, in order. `peer` is what `fray_server_connect` was given.
typedef struct FrayTransport {
    /// The FRAY_SEND_HEADROOM bytes before `bytes` may be written. Returns what `backlog` now would.
    size_t (*send)(void *peer, uint8_t *bytes, size_t size);
    /// How many bytes wait for the peer to read what it already has.
    size_t (*backlog)(void *peer);
    /// The server has let the peer go, and its FrayConnection has expired. What was sent should still arrive.
    void (*close)(void *peer);
} FrayTransport;

/// Everything that it points to outlives the server. Each list of strings ends with NULL, or is NULL.
typedef struct FrayServerDef {
    const char *name; ///< The default `hostname`.
    uint64_t seed;
    const char *const *environment; ///< `NAME=value`, of which `SET_...` are settings.
    const char *const *settings;    ///< `name=value`, as --set gives them.
    const char *const *locks;
    const struct FrayModuleDef *const *kits; ///< What `kit(name)` can switch on.
    FrayLog log;
    FrayTransport transport;
    /// The thread's CPU time. With it, call `fray_server_interrupt` every few milliseconds of that time. Without
    /// it, scripts' time is counted in instructions, which is slower and the same on every run.
    double (*cpu_seconds)(void *context);
    void *context;
} FrayServerDef;

/// What has been turned away since the server started.
typedef struct FrayServerCounts {
    uint64_t malformed, oversized, flooding, stalled;                  ///< Connections dropped.
    uint64_t too_often, over_time, too_many_waiting, invalid_requests; ///< Requests dropped.
} FrayServerCounts;

/// A server with no game yet.
FrayServer *fray_server_create(const FrayServerDef *def);
/// Closes every connection. It emits nothing: `fray_server_stop` is the orderly way.
void fray_server_destroy(FrayServer *server);

/// Loads a game from copies of `files`, and starts its first match or, if one is being played, has the new code
/// take that over. On failure the errors have been logged, and nothing has changed. Only assets' `data` is not
/// copied: keep it until the next load that succeeds.
bool fray_server_load(FrayServer *server, const FrayFile *files, size_t count);
/// Loads every other gametype and map of the game without playing them. Returns whether all are free of errors.
bool fray_server_check(FrayServer *server);
/// Runs one tick and sends its messages. Returns false once the server has stopped.
bool fray_server_tick(FrayServer *server);
/// Emits `stopping` in the next tick. Keep ticking until that returns false.
void fray_server_stop(FrayServer *server);
/// Safe in a signal handler on the server's thread.
void fray_server_interrupt(FrayServer *server);

double fray_server_tick_seconds(const FrayServer *server);
/// Whether the `allowed_origins` setting lists a web page's origin, such as `https://example.com`.
bool fray_server_allows_origin(const FrayServer *server, const char *origin);
FrayServerCounts fray_server_counts(const FrayServer *server);

/// A peer has arrived. The host vouches for `account`: a second connection to one takes its player over.
FrayConnection *fray_server_connect(FrayServer *server, void *peer, const char *account);
/// Takes one message, which may be anything. It may close the connection. Of a message longer than
/// FRAY_MAX_CLIENT_MESSAGE only the size is looked at.
void fray_server_receive(FrayConnection *connection, const uint8_t *bytes, size_t size);
/// The peer has gone, and `connection` expires. Its player is kept for the `reconnect_seconds` setting.
void fray_server_disconnect(FrayConnection *connection);
