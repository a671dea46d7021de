// Applies the server's ticks to a client's store, each whole.
#pragma once

#include "net/layout.h"
#include "net/protocol.h"

typedef struct FrayReplicaSlot {
    const FrayShape *shape; ///< NULL while the server has nothing there.
    FrayCoarse position;
    bool stale; ///< A snapshot has begun, and has not yet mentioned it.
} FrayReplicaSlot;

typedef struct FrayRosterChange {
    FrayEntity player;
    bool joined;
} FrayRosterChange;

typedef struct FrayReplica {
    FrayKernel *kernel;
    FrayLayout layout;
    FRAY_ARRAY(FrayReplicaSlot) slots;
    uint64_t tick;
    FrayAck acknowledged; ///< By the last tick; zero if that said nothing of steps.
    // What scripts have yet to hear. People who left stay in the store until then.
    FRAY_ARRAY(FrayRosterChange) roster;
    FRAY_ARRAY(FrayOutgoing) events;
    uint32_t departures;
    /// If set, is told of each event just before the scripts are.
    void (*overhear)(void *listener, const FrayEvent *event, const void *payload);
    void *listener;
} FrayReplica;

FrayReplica *fray_replica_install(FrayKernel *kernel);
/// Applies a tick or a snapshot, whose type has been read. False if it is malformed.
bool fray_replica_apply(FrayReplica *replica, FrayReader *in, bool is_snapshot);
/// Emits who joined and left, and then the events in order.
void fray_replica_dispatch(FrayReplica *replica);
