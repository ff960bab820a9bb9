/* A pending entry: one that a group has delivered, and nobody has acknowledged. It is a note in the
 * group, with an ID but no body. The body is in the stream, which may lose it (model/removal.h). */
#pragma once

#include "model/id.h"

typedef struct Consumer Consumer;

typedef struct {
    StreamId id;
    Consumer *owner;      /* NULL once released by XNACK */
    int64_t delivered_ms; /* when it was last delivered or claimed; 0 once released */
    int64_t deliveries;   /* how many times it has been delivered or claimed */
    uint64_t turn;        /* rises with each delivery or release, so it orders those of one ms */
} Pending;

/* How long since it was delivered. A clock that has stepped back never makes it negative. -1 for a
 * released entry. */
static inline int64_t pending_idle_ms(const Pending *pending, int64_t now_ms) {
    return pending->owner ? MAX(now_ms - pending->delivered_ms, 0) : -1;
}

/* "Has it been idle for so long?" Redis asks this in three ways. They agree, except about a
 * released entry, and about one whose delivery lies in the future because the clock has stepped
 * back. */

/* XCLAIM and XAUTOCLAIM: a released entry always has. A future delivery counts as idle for 0 ms. */
static inline bool is_idle_for_xclaim(const Pending *pending, int64_t min_idle_ms, int64_t now_ms) {
    return !pending->owner || pending_idle_ms(pending, now_ms) >= min_idle_ms;
}

/* XPENDING IDLE: a released entry always has. A future delivery has a negative idle time. */
static inline bool is_idle_for_xpending(const Pending *pending, int64_t min_idle_ms,
                                        int64_t now_ms) {
    return !pending->owner || now_ms - pending->delivered_ms >= min_idle_ms;
}

/* XREADGROUP CLAIM: a released entry has been idle since 1970, and a future delivery for ever. */
static inline bool is_idle_for_read(const Pending *pending, int64_t min_idle_ms, int64_t now_ms) {
    return (uint64_t)(now_ms - pending->delivered_ms) >= (uint64_t)min_idle_ms;
}
