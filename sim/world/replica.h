/* A replica: a second server that replays the primary's log, some time later. The primary does not
 * wait for it, so a failover loses whatever was still on its way. docs/replica.md has the rules. */
#pragma once

#include "world/state.h"

/* Takes over the empty server, and gives it all the data that the world's server has so far. */
Replica *replica_new(World *world, Server *empty);
void replica_set_lag(Replica *replica, int64_t lag_ms);
void replica_free(Replica *replica);

/* Lets in what is due by now. Timers do that too, but others may be due at the same moment. */
void replica_catch_up(Replica *replica);
/* Nothing reaches the replica for so long. */
void replica_hold(Replica *replica, int64_t ms);

/* The primary has restarted, so its log is another. The replica asks for a full copy of the data,
 * and will give up its own for that: even if the primary has come back empty. */
void replica_start_over(Replica *replica);
/* Puts the replica in the place of the world's server, which is dead. The empty server
 * becomes the new replica at once. */
void replica_promote(Replica *replica, const Config *config, Server *empty);

/* What a failover would lose now. */
typedef struct {
    int64_t lag_ms;
    int64_t held_ms;  /* how much longer its link is held back, or 0 */
    uint64_t writes;  /* the commands that changed data on the primary, and not yet here */
    bool awaits_copy; /* see replica_start_over */
} ReplicaStatus;
ReplicaStatus replica_status(const Replica *replica);
/* The same, entry by entry: see model/rollback.h. */
void replica_report_lack(const Replica *replica, ChangeListener listener);
