/* Deleting and trimming. Reading and acknowledging remove nothing; only these do, and by default
 * they take no notice of who has yet to process an entry.
 *
 * So a pending entry can outlive its body. It is still listed by XPENDING; its owner's history read
 * gets the ID with nil for the fields; XCLAIM or XAUTOCLAIM drops it, however briefly it has been
 * idle; and XREADGROUP CLAIM passes over it (all in model/delivery.c). */
#pragma once

#include "model/stream.h"

/* What to do about groups that still need an entry. */
typedef enum {
    REFERENCES_KEEP,   /* KEEPREF: it stays in their pending lists, with no body */
    REFERENCES_DELETE, /* DELREF: it leaves those too */
    REFERENCES_ACKED,  /* ACKED: it is not removed until no group needs it */
} ReferencePolicy;

/* Whether some group has the ID pending, or has not got as far as it. */
bool stream_is_referenced(const Stream *stream, StreamId id);

/* The numbers are XDELEX's replies. */
typedef enum { DELETE_ABSENT = -1, DELETE_DONE = 1, DELETE_REFERENCED = 2 } DeleteResult;

DeleteResult stream_delete(Stream *stream, StreamId id, ReferencePolicy policy, int64_t now_ms);

typedef struct {
    enum { TRIM_NONE, TRIM_MAXLEN, TRIM_MINID } by;
    uint64_t max_length;
    StreamId min_id;
    bool approximate; /* `~` */
    int64_t limit;    /* stop before a node that would take more entries than this; 0 for none */
    ReferencePolicy policy;
} Trim;

/* The limit of a `~` trim that names none. */
int64_t trim_default_limit(NodeLimits limits);
/* Removes the oldest entries, and says how many. */
uint64_t stream_trim(Stream *stream, const Trim *trim, int64_t now_ms);
