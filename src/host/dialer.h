// WebSockets that this process opens, each carrying a client core.
#pragma once

#include <libwebsockets.h>
#include <uv.h>

#include "base/bytes.h"
#include "base/text.h"
#include "fray/client.h"

typedef struct FrayDialer {
    struct lws_context *context;
    char host[256], path[256];
    int port;
    bool is_secure;
} FrayDialer;

/// One connection. It must not move until the dialer has closed.
typedef struct FrayLine {
    FrayClient *client; ///< Its `send` is `fray_line_send`, with the line as its context.
    struct lws *wsi;    ///< NULL once it has ended.
    bool is_open;
    FrayBuffer incoming, outgoing;
    FrayProblem failure; ///< Why it could not be opened.
} FrayLine;

/// `url` is the address that `fray run` prints.
bool fray_dialer_open(FrayDialer *dialer, uv_loop_t *loop, const char *url, FrayProblem *problem);
void fray_dialer_dial(FrayDialer *dialer, FrayLine *line);
void fray_line_send(void *line, const uint8_t *bytes, size_t size);
/// Closes every line. The loop must have no other handle open.
void fray_dialer_close(FrayDialer *dialer, uv_loop_t *loop);
