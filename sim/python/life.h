/* One life of a worker, from its start to its crash, as a series of turns: it is told of one event,
 * and runs until it waits. A process is started only when the memo does not know the answer. */
#pragma once

#include "python/host.h"
#include "python/memo.h"

/* What all the lives of an answer share. */
typedef struct {
    Guest guest;
    Host *host; /* NULL until a process is needed */
    Memo memo;
    GPtrArray *workers; /* those of the run in progress */
} Python;

typedef struct {
    Python *python;
    uint64_t seed;
    const Turn *latest;
    bool is_off_memo; /* which was full */
    Peer *process;
    GString *records;
    int line; /* of the error, if it has one of its own */
} Life;

/* The life must be {0}, or have ended. */
void life_begin(Life *life, Python *python, uint64_t seed);
void life_end(Life *life);

/* Sets `records` to the worker's records, which last until its next turn. The last is a DID_YIELD.
 */
bool life_turn(Life *life, Record event, Str *records, GError **error);
