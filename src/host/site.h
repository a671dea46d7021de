// A room on the web: the page, the game's assets, and a WebSocket for each player, on one port.
#pragma once

#include <libwebsockets.h>
#include <uv.h>

#include "base/bytes.h"
#include "fray/server.h"
#include "host/folder.h"

enum { FRAY_KEY_LENGTH = 32 }; ///< Hexadecimal digits.

typedef struct FraySite {
    FrayServer *server;
    const FrayFolder *folder;
    FrayLog log;
    uv_loop_t *loop;
    struct lws_context *context;
    struct lws_vhost *vhost;
    uv_poll_t accepting;
    int listener, port;
    bool is_loopback;
    char admin_key[FRAY_KEY_LENGTH + 1]; ///< Whoever shows it joins as FRAY_HOST_ACCOUNT.
    bool is_busy;                        ///< Set whenever something happens that should not wait for a tick.
    uint32_t sockets;
    uint64_t bytes_sent, messages_sent, origins_refused;
} FraySite;

/// For the server's definition.
extern const FrayTransport fray_site_transport;

/// Starts listening. Set `server`, `folder`, `log` and `loop` first. Port 0 takes any that is free.
/// On failure `errno` is also set.
bool fray_site_open(FraySite *site, const char *address, int port, FrayProblem *problem);
/// Destroy the server first. Runs the loop until what was sent has gone, or for a moment at most.
void fray_site_close(FraySite *site);

// The protocols, for site.c.
extern const struct lws_protocols fray_pages_protocol, fray_sockets_protocol;

static inline FraySite *fray_site_of(struct lws *wsi)
{
    return lws_context_user(lws_get_context(wsi));
}
