/* The indexes and caches of a stream and of a group. Only model/store/ looks here. Each of them
 * could be worked out again from model/data.h, and none changes a reply. */
#pragma once

#include "model/data.h"
#include "model/store/directory.h"

typedef struct StreamStore {
    Stream stream;

    /* store/entries.c */
    Directory directory;
    size_t empty_nodes;
    size_t sealed_bytes; /* node_bytes of every node but the last, which may still grow */
    size_t radix_nodes;  /* 0 until stream_radix_nodes has counted them as they are now */

    /* store/groups.c */
    Group *recent_group; /* most commands name the same one as the last */
    GTree *holders;      /* see stream_groups_with_pending; NULL until that is first called */

    /* store/references.c: where in `groups` each kind of search last found one. */
    GTreeNode *last_match, *last_holder, *last_behind;
    bool counts_pending_slots; /* false while every node's `pending_slots` is 0 */
} StreamStore;

/* What MEMORY USAGE counts for a node: see store/streams.c. */
size_t node_bytes(const Node *node);

typedef struct GroupStore {
    Group group;
    PendingPool pool;
    uint64_t turns;    /* the last that was given out */
    size_t name_bytes; /* of all its consumers */

    /* These are kept only once they have been asked for. */
    GTree *owners;           /* see group_owners */
    PendingList claim_order; /* may leave out entries that are no longer in the stream */
    bool keeps_claim_order;
} GroupStore;
