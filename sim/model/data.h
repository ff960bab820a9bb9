/* What a stream is made of. Anyone may read these fields; only sim/model writes them.
 *
 *     Stream "jobs"    1-0  2-0  3-0  4-0  5-0      entries, in ID order
 *       Group "mail"             ^ position         4-0 and 5-0 are yet to be delivered
 *         pending        2-0 (alice), 3-0 (bob)     delivered; only 1-0 has been acknowledged
 */
#pragma once

#include "model/change.h"
#include "model/idempotence.h"
#include "model/store/node.h"
#include "model/store/pending_list.h"

typedef struct Stream {
    Str key; /* the keyspace sets these two */
    ChangeListener listener;

    Node *first_node, *last_node; /* the entries, in a chain of storage nodes */
    uint64_t length;              /* live entries */
    uint64_t entries_added;       /* ever */
    StreamId first_id;            /* of the first live entry, or 0-0 */
    StreamId last_id;             /* the last one generated, live or not */
    StreamId max_deleted_id;      /* the highest that was deleted by ID; trims do not count */

    GTree *groups; /* a name (Str *) -> its Group, in byte order */
    Idempotence idempotence;
    struct StreamStore *store; /* private to model/store/ */
} Stream;

/* For entries_read and the lag. */
#define UNKNOWN (-1)

typedef struct Group {
    Str name;
    Stream *stream;
    StreamId position;        /* last-delivered-id */
    int64_t entries_read;     /* how many entries were ever added up to there, or UNKNOWN */
    GTree *consumers;         /* a name (Str *) -> its Consumer, in byte order */
    PendingList pending;      /* by ID */
    size_t released;          /* how many of them have no owner */
    struct GroupStore *store; /* private to model/store/ */
} Group;

struct Consumer {
    Str name;
    int64_t seen_ms;     /* when it last asked for entries */
    int64_t active_ms;   /* when it last got any; -1 if never */
    PendingList pending; /* those of its group's that it owns, by ID */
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
