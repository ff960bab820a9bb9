/* Talking to one process of the adapter. Nothing that it sends is trusted, and it may never answer.
 */
#pragma once

#include "base/status.h"
#include "python/record.h"

typedef struct {
    int socket, pid;
    GString *unsent, *heard;
    size_t sent_bytes, taken_bytes; /* of those two */
    int64_t slow_cpu_us;            /* what it has computed while it kept us waiting */
    int64_t most_slow_cpu_us;
} Peer;

/* How long a peer may be silent before we look at what it is doing. */
enum { PEER_QUIET_MS = 100 };

/* Takes the socket, on which receiving must wait for PEER_QUIET_MS. */
Peer *peer_new(int socket, int pid, int64_t most_slow_cpu_ms);
void peer_free(Peer *peer);

/* It is sent when something is next waited for. */
void peer_put(Peer *peer, Record record);

/* Waits for a record, which lasts until the next call. Errors are STATUS_BROKEN: they rest on a
 * timer or on a process's death, so they are no verdict. */
bool peer_take(Peer *peer, Record *record, GError **error);
