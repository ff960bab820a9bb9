/* A sorted list of pending entries. A group has one of them all, and each consumer one of its own.
 */
#pragma once

#include "model/store/pending_pool.h"

typedef enum {
    ORDER_BY_ID,
    ORDER_OF_CLAIM, /* see group_claim_order */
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

/* In a list by ID: moves the cursor on, if need be, to an entry that is_idle_for_xpending. It also
 * stops at the first one beyond `end`. */
void pending_skip_fresh(PendingCursor *cursor, StreamId end, int64_t now_ms, int64_t min_idle_ms);

/* The rest is for store/groups.c. */

/* pending_skip_fresh must be told when an entry's delivery time goes back. */
void pending_backdate(PendingList *list, const Pending *pending);
/* What decides an entry's place must not change while it is in the list. */
void pending_insert(PendingList *list, const Pending *pending);
/* Does nothing if the entry is not in it. */
void pending_remove(PendingList *list, const Pending *pending);
void pending_clear(PendingList *list);
