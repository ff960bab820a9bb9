/* A consumer group: a position in the stream, the consumers that share what lies beyond it, and the
 * entries they have been given but have not acknowledged. */
#pragma once

#include "model/store/groups.h"
#include "model/stream.h"

/* The name must be free. */
Group *group_create(Stream *stream, Str name, StreamId position, int64_t entries_read);
/* Its consumers and its pending list go with it. The entries stay in the stream. */
void group_destroy(Group *group);

/* XGROUP SETID: back or forth. The pending list stays as it is. */
void group_set_position(Group *group, StreamId position, int64_t entries_read);
/* XCLAIM LASTID: forward only, and it leaves entries_read as it is. Says whether it moved. */
bool group_raise_position(Group *group, StreamId position);
/* Moves the position onto the next live entry, which has this ID. */
void group_advance(Group *group, StreamId id);
/* How many entries are still to be delivered. False when that is unknown: see group.c. */
bool group_lag(const Group *group, int64_t *lag);

/* The name must be free. */
Consumer *consumer_create(Group *group, Str name, int64_t now_ms);
/* The consumer has asked for entries, which is all it takes to exist. It is seen now. */
Consumer *consumer_arrive(Group *group, Str name, int64_t now_ms, bool *is_new);
/* Its pending entries go with it, and nobody will ever be given them again. */
void consumer_delete(Group *group, Consumer *consumer, int64_t now_ms);

/* Takes an entry off the pending list, as a change of this kind. */
void group_remove_pending(Group *group, Pending *pending, ChangeKind kind, int64_t now_ms);

/* The start of a report about a pending entry: how it stands before the change. */
static inline Change group_change(const Group *group, ChangeKind kind, const Pending *pending,
                                  int64_t now_ms) {
    return (Change){.kind = kind,
                    .id = pending->id,
                    .group = group->name,
                    .previous = pending->owner ? pending->owner->name : (Str){0},
                    .idle_ms = pending_idle_ms(pending, now_ms),
                    .deliveries = pending->deliveries};
}
