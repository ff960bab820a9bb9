/* Pending entries: delivered, and not yet acknowledged. A group stores each one once, in a pool,
 * and lists it in several orders: all by ID, each consumer's by ID, and all in claim order. A list
 * holds only 32-bit places in the pool, which is how a million fit in under 64 bytes each. */
#pragma once

#include "model/id.h"

typedef struct Consumer Consumer;

typedef struct {
    StreamId id;
    Consumer *owner;      /* NULL once released by XNACK */
    int64_t delivered_ms; /* 0 once released */
    int64_t deliveries;
    uint64_t turn; /* rises with each delivery or release, and so breaks ties in claim order */
} Pending;

typedef struct {
    Pending *items;
    uint32_t used, capacity;
    uint32_t vacant; /* 1 + the first place that was given back; each names the next in `turn` */
} PendingPool;

/* Moves the others: a pointer to a Pending lasts until the pool's next one is taken. */
Pending *pending_pool_take(PendingPool *pool);
void pending_pool_give_back(PendingPool *pool, Pending *pending);

typedef enum {
    ORDER_BY_ID,
    ORDER_OF_CLAIM, /* released entries first, then the longest idle */
} PendingOrder;

typedef struct PendingBlock PendingBlock;

typedef struct {
    const PendingPool *pool;
    PendingOrder order;
    size_t length;
    PendingBlock *blocks;
    uint32_t block_count;
} PendingList;

/* A place in a list, valid until the list changes:
 *
 *     for (PendingCursor c = pending_seek(list, from); c.pending; pending_next(&c)) ... */
typedef struct {
    Pending *pending; /* NULL past the end */
    const PendingList *list;
    uint32_t block, offset;
} PendingCursor;

PendingCursor pending_first(const PendingList *list);
void pending_next(PendingCursor *cursor);
/* NULL if the list is empty. */
Pending *pending_last(const PendingList *list);

/* In a list by ID: the first at or after the ID, and the one with exactly that ID or NULL. */
PendingCursor pending_seek(const PendingList *list, StreamId id);
Pending *pending_find(const PendingList *list, StreamId id);

/* In a list by ID: moves the cursor on, if need be, to an entry that is released or has been idle
 * so long. It also stops at the first one beyond `end`. */
void pending_skip_fresh(PendingCursor *cursor, StreamId end, int64_t now_ms, int64_t min_idle_ms);
/* That search must be told when an entry's delivery time goes back. */
void pending_backdate(PendingList *list, const Pending *pending);

/* What decides an entry's place must not change while it is in the list. */
void pending_insert(PendingList *list, const Pending *pending);
/* Does nothing if the entry is not in it. */
void pending_remove(PendingList *list, const Pending *pending);
void pending_clear(PendingList *list);

/* A clock that has stepped back never makes it negative. -1 for a released entry. */
static inline int64_t pending_idle_ms(const Pending *pending, int64_t now_ms) {
    return pending->owner ? MAX(now_ms - pending->delivered_ms, 0) : -1;
}
