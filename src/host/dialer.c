#include "host/dialer.h"

#include "host/clock.h"
#include "host/site.h"

static void receive(FrayLine *line, const uint8_t *bytes, size_t size)
{
    bool is_whole = !lws_remaining_packet_payload(line->wsi) && lws_is_final_fragment(line->wsi);
    fray_put(&line->incoming, bytes, size);
    if (!is_whole) return;
    fray_client_receive(line->client, line->incoming.data, line->incoming.size,
                        fray_clock_seconds(CLOCK_MONOTONIC));
    line->incoming.size = 0;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in, size_t length)
{
    FrayLine *line = user;
    (void)wsi;
    switch (reason) {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
        line->is_open = true;
        fray_client_connected(line->client);
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE: receive(line, in, length); return 0;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
    case LWS_CALLBACK_CLIENT_CLOSED:
        if (!line->is_open) fray_problem(&line->failure, "%s", in ? (const char *)in : "it did not answer");
        line->wsi = NULL;
        line->is_open = false;
        fray_client_disconnected(line->client);
        return 0;
    default: return 0;
    }
}

// A client says little. If even that does not fit, the server has stopped listening.
void fray_line_send(void *context, const uint8_t *bytes, size_t size)
{
    FrayLine *line = context;
    if (!line->is_open) return;
    uint8_t *payload = memcpy(fray_buffer_room(&line->outgoing, LWS_PRE + size) + LWS_PRE, bytes, size);
    if (lws_partial_buffered(line->wsi) || lws_write(line->wsi, payload, size, LWS_WRITE_BINARY) < 0)
        lws_set_timeout(line->wsi, PENDING_TIMEOUT_CLOSE_SEND, LWS_TO_KILL_ASYNC);
}

static bool take_url(FrayDialer *dialer, const char *url)
{
    char parts[256];
    const char *scheme, *host, *path;
    size_t length = strcspn(url, "?#");
    if (length >= sizeof parts || !strstr(url, "://")) return false;
    snprintf(parts, sizeof parts, "%.*s", (int)length, url);
    if (lws_parse_uri(parts, &scheme, &host, &dialer->port, &path) || !*host || !fray_word_in(scheme, "http https"))
        return false;
    dialer->is_secure = strcmp(scheme, "https") == 0;
    const char *slash = strrchr(path, '/'); // As the page would, it asks for `play` beside itself.
    snprintf(dialer->host, sizeof dialer->host, "%s", host);
    snprintf(dialer->path, sizeof dialer->path, "/%.*splay", slash && slash > path ? (int)(slash + 1 - path) : 0,
             path);
    return true;
}

bool fray_dialer_open(FrayDialer *dialer, uv_loop_t *loop, const char *url, FrayProblem *problem)
{
    static const struct lws_protocols protocols[] = {{.name = "bot", .callback = on_event, .rx_buffer_size = 4096},
                                                     {0}};
    if (!take_url(dialer, url))
        return fray_problem(problem, "expected the address that fray run prints, such as http://127.0.0.1:7777/");
    fray_sockets_prepare();
    dialer->context = lws_create_context(&(struct lws_context_creation_info){
        .port = CONTEXT_PORT_NO_LISTEN,
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_UV_NO_SIGSEGV_SIGFPE_SPIN |
                   (dialer->is_secure ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .protocols = protocols,
        .foreign_loops = (void *[]){loop},
        .http_proxy_address = "", // Otherwise the library would take one from the environment, even for loopback.
        .gid = -1,
        .uid = -1,
    });
    return dialer->context || fray_problem(problem, "libwebsockets did not start");
}

void fray_dialer_dial(FrayDialer *dialer, FrayLine *line)
{
    bool is_dialling = lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = dialer->context,
        .address = dialer->host,
        .host = dialer->host,
        .port = dialer->port,
        .path = dialer->path,
        .ssl_connection = dialer->is_secure ? LCCSCF_USE_SSL : 0,
        .local_protocol_name = "bot",
        .userdata = line,
        .pwsi = &line->wsi,
    });
    if (!is_dialling && !line->failure.text[0]) fray_problem(&line->failure, "it cannot be reached");
}

void fray_dialer_close(FrayDialer *dialer, uv_loop_t *loop)
{
    if (dialer->context) fray_sockets_finish(dialer->context, loop);
}
