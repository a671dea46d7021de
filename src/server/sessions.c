// People: joining, dropping, resuming and leaving. All of it happens between handlers, inside a tick.
#include <stdio.h>

#include "server/room.h"

static const double HELLO_SECONDS = 10;

// Tells a client what this load is. Its snapshot follows at the end of the tick.
static void brief(FrayServer *server, FraySession *session)
{
    FrayStream *stream = &session->stream;
    *stream = (FrayStream){.items = stream->items, .received = stream->processed, .processed = stream->processed};
    stream->items.size = 0;
    FrayConnection *connection = session->connection;
    if (!connection) return;
    FrayBuffer *out = fray_message_begin(server, FRAY_MESSAGE_SCHEMA);
    fray_put_varint(out, server->load_number);
    fray_put_varint(out, stream->processed);
    fray_put_varint(out, session->player.index);
    fray_put_varint(out, session->player.generation);
    fray_put(out, server->load->briefing.data, server->load->briefing.size);
    // One who is not reading would otherwise be excused a briefing and a snapshot for every match.
    size_t excused = connection->excused_backlog;
    bool is_behind = connection->backlog;
    fray_connection_send(connection);
    if (is_behind) connection->excused_backlog = excused;
    if (is_behind && connection->paused_at < 0) connection->paused_at = server->load->kernel->now;
    fray_replicator_set_viewing(server->load->replicator, session->seat,
                                is_behind ? FRAY_VIEWING_PAUSED : FRAY_VIEWING_LIVE);
}

static void attach(FrayServer *server, FraySession *session, FrayConnection *connection)
{
    FRAY_REMOVE(server->lobby, connection);
    session->connection = connection;
    connection->session = session;
    session->stream.processed = 0;
    brief(server, session);
}

static void set_connected(FrayServer *server, FraySession *session, bool connected)
{
    FrayKernel *kernel = server->load->kernel;
    session->is_announced_dropped = !connected;
    ((FrayPerson *)fray_write(kernel->players.person, session->player))->connected = connected;
    fray_emit(connected ? server->load->room->resumed : server->load->room->dropped,
              &(FrayAboutPlayer){session->player});
}

static void resume(FrayServer *server, FraySession *session, FrayConnection *connection)
{
    if (session->connection)
        fray_connection_close(session->connection, FRAY_PARTING_FINAL, "You joined from somewhere else.");
    attach(server, session, connection);
    if (session->is_announced_dropped) set_connected(server, session, true);
}

static bool is_name_taken(const FrayKernel *kernel, const char *name)
{
    FRAY_EACH (player, kernel->players.list)
        if (strcmp(fray_name_of(kernel, *player), name) == 0) return true;
    return false;
}

// A nameless player is "Guest 1", and a second Ana is "Ana 2".
static FrayPhrase free_name(const FrayKernel *kernel, const char *wanted, uint32_t seat)
{
    FrayPhrase name;
    snprintf(name.text, sizeof name.text, "%s", wanted);
    const char *stem = *wanted ? wanted : "Guest";
    int length = (int)fray_utf8_fit(stem, strlen(stem), FRAY_MAX_PLAYER_NAME - 6);
    for (uint32_t number = seat + 1; !*name.text || is_name_taken(kernel, name.text); number++)
        snprintf(name.text, sizeof name.text, "%.*s %u", length, stem, number);
    return name;
}

static void join(FrayServer *server, FrayConnection *connection)
{
    FrayKernel *kernel = server->load->kernel;
    uint32_t seats = (uint32_t)fray_setting_value(kernel->settings.max_players).integer, seat = 0;
    while (seat < seats && fray_bit(kernel->players.present, seat)) seat++;
    FrayEntity player = seat < seats ? fray_player_create(kernel, FRAY_NO_ENTITY, seat, connection->account,
                                                          free_name(kernel, connection->name, seat).text)
                                     : FRAY_NO_ENTITY;
    if (!player.index && seat < seats) {
        if (fray_first_time(kernel, "no entity for a player"))
            fray_log(kernel, FRAY_LOG_WARNING, "A player could not join: %s", kernel->error.text);
        fray_connection_close(connection, FRAY_PARTING_FINAL,
                              "The game has made so many things that it has no room for another player.");
        return;
    }
    if (!player.index || !fray_player_may_join(kernel, player)) {
        fray_connection_close(connection, FRAY_PARTING_FINAL,
                              player.index ? kernel->reason : "The server is full.");
        return;
    }
    FraySession *session = fray_alloc(sizeof *session);
    *session = (FraySession){.account = fray_copy_text(connection->account, strlen(connection->account)),
                             .player = player,
                             .seat = seat};
    FRAY_PUSH(server->sessions, session);
    attach(server, session, connection);
    fray_log(kernel, FRAY_LOG_INFO, "%s joined", fray_name_of(kernel, player));
    fray_health_welcome(server->load->health, player);
}

static void admit(FrayServer *server, FrayConnection *connection)
{
    if (server->stop_asked) {
        fray_connection_close(connection, FRAY_PARTING_MAY_RETURN, "The server is stopping.");
        return;
    }
    FRAY_EACH (session, server->sessions) {
        if (strcmp((*session)->account, connection->account) != 0) continue;
        // If they are on their way out, this connection joins afresh in the next tick.
        if (!(*session)->is_leaving) resume(server, *session, connection);
        return;
    }
    join(server, connection);
}

void fray_sessions_admit(FrayServer *server)
{
    for (uint32_t i = 0; i < server->lobby.count;) {
        FrayConnection *connection = server->lobby.items[i];
        uint32_t waiting = server->lobby.count;
        if (connection->greeted)
            admit(server, connection);
        else if (server->load->kernel->now - connection->opened_at > HELLO_SECONDS)
            fray_connection_close(connection, FRAY_PARTING_MAY_RETURN, "Your game never said hello.");
        i += server->lobby.count == waiting;
    }
}

// Whether the session is over.
static bool review(FrayServer *server, FraySession *session)
{
    FrayKernel *kernel = server->load->kernel;
    FrayValue kicked = ((const FrayAttendance *)fray_read(kernel->players.attendance, session->player))->kicked;
    if (!fray_is_nil(kicked)) {
        fray_log(kernel, FRAY_LOG_INFO, "%s was kicked: %s", fray_name_of(kernel, session->player),
                 fray_as_text(kicked));
        if (session->connection)
            fray_connection_close(session->connection, FRAY_PARTING_FINAL, fray_as_text(kicked));
        return true;
    }
    if (session->connection || session->is_leaving) return session->is_leaving;
    if (!session->is_announced_dropped) set_connected(server, session, false);
    return fray_is_due(kernel,
                       session->dropped_at + fray_setting_value(server->load->room->reconnect_seconds).number);
}

void fray_sessions_review(FrayServer *server)
{
    FrayKernel *kernel = server->load->kernel;
    uint32_t kept = 0;
    FRAY_EACH (listed, server->sessions) {
        FraySession *session = *listed;
        if (!review(server, session)) {
            server->sessions.items[kept++] = session;
            continue;
        }
        fray_log(kernel, FRAY_LOG_INFO, "%s left", fray_name_of(kernel, session->player));
        fray_player_leave(kernel, session->player);
        fray_session_free(session);
    }
    server->sessions.count = kept;
}

void fray_sessions_carry_over(FrayServer *server, const FrayKernel *previous)
{
    FrayKernel *kernel = server->load->kernel;
    FRAY_EACH (listed, server->sessions) {
        FraySession *session = *listed;
        brief(server, session);
        if (!previous) continue;
        fray_player_create(kernel, session->player, session->seat, session->account,
                           fray_name_of(previous, session->player));
        ((FrayPerson *)fray_write(kernel->players.person, session->player))->connected =
            !session->is_announced_dropped;
        FrayValue kicked =
            ((const FrayAttendance *)fray_read(previous->players.attendance, session->player))->kicked;
        if (!fray_is_nil(kicked)) fray_player_kick(kernel, session->player, fray_as_text(kicked));
        fray_health_welcome(server->load->health, session->player);
    }
}

void fray_session_free(FraySession *session)
{
    free(session->stream.items.data);
    free(session->account);
    free(session);
}
