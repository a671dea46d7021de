// The people in a match. Each has a seat, which is their bit in every set of players.
// People come and go only between handlers, so none of this needs the journal.
#pragma once

#include "base/rate.h"
#include "kernel/state.h"

enum { FRAY_MAX_SEATS = 4096, FRAY_MAX_SEAT_WORDS = FRAY_MAX_SEATS / 64, FRAY_MAX_PLAYER_NAME = 48 };

/// Room for any set of players. Only the first `kernel->players.words` words mean anything.
typedef uint64_t FraySeats[FRAY_MAX_SEAT_WORDS];

/// The row of every player, NPCs included.
typedef struct FrayIdentity {
    FrayValue name, team;
} FrayIdentity;

/// The row of a person.
typedef struct FrayPerson {
    FrayValue account;
    FrayEntity watching; ///< Whose eyes they look through while dead.
    bool connected;
} FrayPerson;

/// What the kernel keeps for each person and no group reads.
typedef struct FrayAttendance {
    int32_t seat;
    int32_t waiting;  ///< Their requests' handlers that are waiting.
    FrayValue kicked; ///< A reason, once they are to be sent away.
} FrayAttendance;

typedef struct FraySeat {
    FrayEntity player;
    FRAY_ARRAY(FrayBucket) allowances; ///< By request.
    double spent;                      ///< CPU seconds of their requests in this tick.
    double owed;         ///< What they have taken beyond their time, less what they have since left unused.
    uint32_t ticks_over; ///< In a row.
} FraySeat;

typedef struct FrayPlayers {
    uint32_t words;
    FraySeats present;           ///< The seats of those in `list`.
    FRAY_ARRAY(FraySeat) seats;  ///< Up to the highest ever taken.
    FRAY_ARRAY(FrayEntity) list; ///< In the order they joined.
    FrayEntity me;               ///< On a client.
    uint64_t comings_and_goings;
    FrayTable *identity, *person, *attendance;
    FrayEvent *joining, *joined, *left;
} FrayPlayers;

/// Makes a person's entity, under a held handle if one is given. They are not yet in `players`.
FrayEntity fray_player_create(FrayKernel *kernel, FrayEntity held, uint32_t seat, const char *account,
                              const char *name);
/// Emits `joining`. If a handler stops it the player is removed, and `kernel->reason` says why.
bool fray_player_may_join(FrayKernel *kernel, FrayEntity player);
/// Adds a player to `players`, silently.
void fray_player_list(FrayKernel *kernel, FrayEntity player);
void fray_player_unlist(FrayKernel *kernel, FrayEntity player);
/// Lists a player and emits `joined`.
void fray_player_join(FrayKernel *kernel, FrayEntity player);
/// Unlists a player, emits `left` while they can still be read, and removes them.
void fray_player_leave(FrayKernel *kernel, FrayEntity player);
/// Has the server send a player away at the end of the tick.
void fray_player_kick(FrayKernel *kernel, FrayEntity player, const char *reason);

/// The payload of `joined`, `left` and other events about one player.
typedef struct FrayAboutPlayer {
    FrayEntity player;
} FrayAboutPlayer;

extern const FrayType fray_type_about_player, fray_type_person, fray_type_player_name;

void fray_players_install(FrayModule *engine);
void fray_players_destroy(FrayPlayers *players);
