#include "cli/sim.h"

/// Clients draw this many seconds before the tick ends, so that the step then due waits for what a test does next.
static const double FRAME_LEAD = 1e-5;

static void post(FraySimClient *client, FrayLink *link, const uint8_t *bytes, size_t size)
{
    FraySim *sim = client->sim;
    fray_link_post(link, sim->now + fray_lag_draw(client->lag, &sim->random), bytes, size);
}

static void reach_server(void *context, FrayPacket packet)
{
    const FraySimClient *client = context;
    if (client->connection) fray_server_receive(client->connection, packet.bytes, packet.size);
}

static void reach_client(void *context, FrayPacket packet)
{
    FraySimClient *client = context;
    client->bytes_received += packet.size;
    if (client->tape) fray_put(client->tape, packet.bytes, packet.size);
    if (packet.bytes)
        fray_client_receive(client->client, packet.bytes, packet.size, client->sim->now - FRAME_LEAD);
    else
        fray_client_disconnected(client->client);
}

static size_t backlog(void *peer)
{
    const FraySimClient *client = peer;
    return client->stalled ? client->down.bytes : 0;
}

static size_t send_down(void *peer, uint8_t *bytes, size_t size)
{
    FraySimClient *client = peer;
    post(client, &client->down, bytes, size);
    return backlog(peer);
}

static void close_link(void *peer)
{
    FraySimClient *client = peer;
    client->connection = NULL;
    post(client, &client->down, NULL, 0);
}

void fray_sim_send(void *context, const uint8_t *bytes, size_t size)
{
    FraySimClient *client = context;
    post(client, &client->up, bytes, size);
}

void fray_sim_init(FraySim *sim, FrayServerDef def)
{
    def.transport = (FrayTransport){send_down, backlog, close_link};
    *sim = (FraySim){.server = fray_server_create(&def), .random = fray_random_seeded(def.seed)};
}

FraySimClient *fray_sim_connect(FraySim *sim, const char *account, double latency, double jitter)
{
    const FrayServerDef *def = &sim->server->def;
    FraySimClient *client = fray_arena_alloc(&sim->arena, sizeof *client);
    *client =
        (FraySimClient){.sim = sim, .account = fray_arena_text(&sim->arena, account), .lag = {latency, jitter}};
    FRAY_PUSH(sim->clients, client);
    client->client = fray_client_create(&(FrayClientDef){.name = account,
                                                         .seed = (uint64_t)sim->clients.count << 32,
                                                         .kits = def->kits,
                                                         .log = def->log,
                                                         .send = fray_sim_send,
                                                         .context = client});
    client->client->now = client->client->last_frame_at = sim->now;
    client->connection = fray_server_connect(sim->server, client, account);
    fray_client_connected(client->client);
    return client;
}

void fray_sim_drop(FraySimClient *client)
{
    if (client->connection) fray_server_disconnect(client->connection);
    client->connection = NULL;
    fray_client_disconnected(client->client);
    fray_link_clear(&client->up);
    fray_link_clear(&client->down);
}

void fray_sim_tick(FraySim *sim)
{
    // What a test has had a client do since the last tick leaves now, a whole tick before the next.
    FRAY_EACH (client, sim->clients) fray_client_advance((*client)->client, sim->now);
    sim->now = (double)++sim->ticks * fray_server_tick_seconds(sim->server);
    FRAY_EACH (client, sim->clients) fray_link_deliver(&(*client)->up, sim->now, reach_server, *client);
    fray_server_tick(sim->server);
    FRAY_EACH (client, sim->clients) {
        if (!(*client)->stalled) fray_link_deliver(&(*client)->down, sim->now, reach_client, *client);
        fray_client_frame((*client)->client, sim->now - FRAME_LEAD);
    }
}

FrayEntity fray_sim_player(const FraySim *sim, const char *account)
{
    FRAY_EACH (session, sim->server->sessions)
        if (strcmp((*session)->account, account) == 0) return (*session)->player;
    return FRAY_NO_ENTITY;
}

void fray_sim_destroy(FraySim *sim)
{
    FRAY_EACH (client, sim->clients) fray_client_destroy((*client)->client);
    fray_server_destroy(sim->server);
    FRAY_EACH (client, sim->clients) {
        fray_link_clear(&(*client)->up);
        fray_link_clear(&(*client)->down);
    }
    free(sim->clients.items);
    fray_arena_destroy(&sim->arena);
}
