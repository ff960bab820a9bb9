/* What workers have done before. A life is a function of the events that it is sent, so the lives
 * of all schedules form a tree, and a path that is in the tree needs no process. */
#pragma once

#include "python/record.h"

typedef struct Turn Turn;
struct Turn {
    const Turn *previous; /* NULL for the start of a life */
    Record event;
    uint64_t seed;
    Facts facts; /* which of the seed and the event's time it depended on */
    Str records; /* the worker's records, up to and with its DID_YIELD */
};

typedef struct {
    GHashTable *turns;
    size_t bytes;
} Memo;

/* A Memo starts as {0}, and can be used again after this. */
void memo_clear(Memo *memo);

/* What came of this previous turn, event and seed, or NULL if that is not known. */
const Turn *memo_find(const Memo *memo, Turn wanted);
/* Keeps a copy. */
const Turn *memo_add(Memo *memo, Turn turn);
