/* A stream's groups, their consumers and their pending entries: finding them, and storing them. A
 * pending entry is in up to three lists, and the functions here keep those in step. */
#pragma once

#include "model/data.h"

/* NULL if there is none of that name. */
Group *group_find(const Stream *stream, Str name);
Consumer *consumer_find(const Group *group, Str name);

/* The group's consumers, and the stream's groups, that have pending entries: for FOR_EACH. */
GTree *group_owners(const Group *group);
GTree *stream_groups_with_pending(const Stream *stream);

/* The group's pending entries in claim order: released ones first, then by delivery time, and by
 * turn where that ties. The cursor begins at the first whose entry is still in the stream. */
PendingCursor group_claim_order(const Group *group);

/* The functions named store_ are for the rules. */

/* The name must be free. All else in the new one is zero or empty. */
Group *store_add_group(Stream *stream, Str name);
Consumer *store_add_consumer(Group *group, Str name);
/* Its consumers and pending entries go with it. */
void store_remove_group(Group *group);
/* It must own no pending entry. */
void store_remove_consumer(Group *group, Consumer *consumer);

/* Lists an ID as pending, with no owner and no delivery. Other Pendings of the group may move. */
Pending *store_add_pending(Group *group, StreamId id);
/* Sets its owner, which may be NULL, and its delivery time, and gives it the group's next turn. */
void store_assign_pending(Group *group, Pending *pending, Consumer *owner, int64_t delivered_ms);
void store_remove_pending(Group *group, Pending *pending);

/* For store/streams.c. */
void groups_copy(Stream *copy, const Stream *original);
void groups_free(Stream *stream);
/* IDs that were gone from the stream may come back. */
void groups_forget_claim_orders(Stream *stream);
