/* What happened to one entry. The model reports each change as it makes it; stories, checks and the
 * picture are all built from these. */
#pragma once

#include "model/id.h"

typedef enum {
    CHANGE_ADDED,
    CHANGE_READ,        /* returned by XREAD: no group knows */
    CHANGE_DELIVERED,   /* returned by XREADGROUP > as new; `deliveries` is 0 with NOACK */
    CHANGE_REDELIVERED, /* returned from a consumer's history, with or without a body */
    CHANGE_CLAIMED,     /* by XCLAIM, XAUTOCLAIM or XREADGROUP CLAIM */
    CHANGE_ACKED,
    CHANGE_RELEASED, /* by XNACK */
    CHANGE_DROPPED,  /* left a pending list unacknowledged: DELCONSUMER, DELREF, a bodiless claim */
    CHANGE_DELETED,  /* by XDEL, XDELEX or XACKDEL */
    CHANGE_TRIMMED,
    /* What a failover undoes, because the replica never heard of it (model/rollback.h). */
    CHANGE_LOST,        /* its XADD: the entry is gone */
    CHANGE_UNDELIVERED, /* its delivery: it is new to the group again */
    CHANGE_UNACKED,     /* its leaving the pending list: it is `consumer`'s again */
    CHANGE_UNCLAIMED,   /* a claim or a release: it goes back from `previous` to `consumer` */
    CHANGE_RESTORED,    /* its deletion or trimming: it is in the stream again */
} ChangeKind;

/* Whether the reader now has the entry in hand. */
static inline bool change_hands_entry(ChangeKind kind) {
    return kind == CHANGE_READ || kind == CHANGE_DELIVERED || kind == CHANGE_REDELIVERED ||
           kind == CHANGE_CLAIMED;
}

/* The names are valid only while the listener runs. Those that do not apply are empty. */
typedef struct {
    ChangeKind kind;
    StreamId id;
    Str key, group;
    Str consumer;       /* who has the entry now */
    Str previous;       /* whose pending entry it was before */
    int64_t idle_ms;    /* how long it had been idle before; -1 if it was released or not pending */
    int64_t deliveries; /* its delivery count afterwards */
    bool has_no_body;   /* it was redelivered as an ID alone, having been deleted or trimmed */
} Change;

typedef struct {
    void (*hear)(void *context, const Change *change); /* NULL when nobody listens */
    void *context;
} ChangeListener;
