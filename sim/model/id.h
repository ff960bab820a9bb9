/* An entry's ID: the millisecond it was added in, and its sequence within that millisecond. */
#pragma once

#include "base/str.h"

typedef struct {
    uint64_t ms, seq;
} StreamId;

#define ID_MIN ((StreamId){0, 0})
#define ID_MAX ((StreamId){UINT64_MAX, UINT64_MAX})
/* Room for the longest ID and a NUL. */
#define ID_TEXT_MAX 42

static inline int id_compare(StreamId a, StreamId b) {
    if (a.ms != b.ms) return a.ms < b.ms ? -1 : 1;
    return (a.seq > b.seq) - (a.seq < b.seq);
}

static inline bool id_equal(StreamId a, StreamId b) {
    return a.ms == b.ms && a.seq == b.seq;
}

/* Writes "ms-seq" and a NUL, and returns the length. */
size_t id_to_text(StreamId id, char text[ID_TEXT_MAX]);

/* Reads "ms-seq", or "ms" with `missing_seq` for its sequence. */
bool id_parse(Str text, uint64_t missing_seq, StreamId *id);

/* Step to the neighbouring ID. False, with no change, if there is none. */
bool id_increment(StreamId *id);
bool id_decrement(StreamId *id);
