/* A consumer group: a position in the stream, the consumers that share what lies beyond it, and the
 * entries they have been given but have not acknowledged. Only sim/model writes these fields. */
#pragma once

#include "model/pending.h"
#include "model/stream.h"

/* For entries_read and the lag. */
#define UNKNOWN (-1)

struct Consumer {
    Str name;
    int64_t seen_ms;     /* when it last asked for entries */
    int64_t active_ms;   /* when it last got any; -1 if never */
    PendingList pending; /* by ID */
};

struct Group {
    Str name;
    Stream *stream;
    StreamId position; /* last-delivered-id */
    int64_t entries_read;
    GTree *consumers; /* a name (Str *) -> its Consumer, in byte order */

    PendingPool pool;
    PendingList pending; /* by ID */
    size_t released;     /* how many of them have no owner */
    uint64_t turns;

    /* These are kept only once they have been asked for. */
    GTree *owners;           /* the consumers that have pending entries */
    PendingList claim_order; /* may leave out entries that are no longer in the stream */
    bool keeps_claim_order;
};

/* Visits a stream's groups or a group's consumers in byte order of their names:
 *
 *     FOR_EACH(Group, group, stream->groups) ... */
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a name cannot take them
#define FOR_EACH(Type, item, tree)                                                                 \
    for (GTreeNode *item##_at = g_tree_node_first(tree); item##_at;                                \
         item##_at = g_tree_node_next(item##_at))                                                  \
        for (Type *item = g_tree_node_value(item##_at); item; item = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* NULL if there is no such group. */
Group *group_find(const Stream *stream, Str name);
/* The name must be free. */
Group *group_create(Stream *stream, Str name, StreamId position, int64_t entries_read);
void group_copy(Stream *stream, const Group *original);
void group_destroy(Group *group);
/* Only for a stream that is being freed. */
void group_free(Group *group);
size_t group_bytes(const Group *group);

void group_set_position(Group *group, StreamId position, int64_t entries_read);
/* Moves it forward only, and leaves entries_read as it is. Says whether it moved. */
bool group_raise_position(Group *group, StreamId position);
/* Moves the position onto the next live entry, which has this ID. */
void group_advance(Group *group, StreamId id);
/* How many entries are still to be delivered. False when deletions make that unknown. */
bool group_lag(const Group *group, int64_t *lag);

/* NULL if there is no such consumer. */
Consumer *consumer_find(const Group *group, Str name);
/* The name must be free. */
Consumer *consumer_create(Group *group, Str name, int64_t now_ms);
/* The consumer has asked for entries, which is all it takes to exist. It is seen now. */
Consumer *consumer_arrive(Group *group, Str name, int64_t now_ms, bool *is_new);
/* Its pending entries go with it, and nobody will ever be given them again. */
void consumer_delete(Group *group, Consumer *consumer, int64_t now_ms);

/* Lists an entry as pending, as yet released and never delivered. */
Pending *group_add_pending(Group *group, StreamId id);
/* Gives it to a consumer, or with NULL releases it, and moves it to the back of its time. */
void group_assign(Group *group, Pending *pending, Consumer *owner, int64_t delivered_ms);
/* Takes it off the pending list, as a change of this kind. */
void group_remove_pending(Group *group, Pending *pending, ChangeKind kind, int64_t now_ms);

/* The group's consumers, and the stream's groups, that have pending entries: for FOR_EACH. */
GTree *group_owners(Group *group);
GTree *stream_holders(Stream *stream);
PendingList *group_claim_order(Group *group);
/* IDs that were gone from the stream may come back. */
void group_forget_claim_order(Group *group);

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
