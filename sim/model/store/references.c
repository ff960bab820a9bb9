/* Each node counts how many of its first slots are known to be pending, and a node that is so to
 * its end is marked in the directory. A count goes back when one of those entries stops being
 * pending. Nothing is remembered about groups' positions, so moving one makes nothing here wrong.
 */
#include "model/store/references.h"

#include "model/store/entries.h"
#include "model/store/private.h"

/* The search goes round from the group that ended the last one. Otherwise many groups, each asking
 * after its own acknowledgement, would pass over all the earlier ones again. */
static bool any_group(const Stream *stream, bool (*test)(const Group *, StreamId), StreamId id,
                      GTreeNode **last_found) {
    GTreeNode *at = *last_found;
    for (int left = g_tree_nnodes(stream->groups); left > 0; left--, at = g_tree_node_next(at)) {
        if (!at) at = g_tree_node_first(stream->groups);
        if (!test(g_tree_node_value(at), id)) continue;
        *last_found = at;
        return true;
    }
    return false;
}

bool stream_any_group(const Stream *stream, bool (*test)(const Group *, StreamId), StreamId id) {
    return any_group(stream, test, id, &stream->store->last_match);
}

static bool holds(const Group *group, StreamId id) {
    return pending_find(&group->pending, id);
}

static bool is_behind(const Group *group, StreamId id) {
    return id_compare(group->position, id) < 0;
}

uint32_t node_skip_pending(const Stream *stream, Node *node, StreamId end) {
    StreamStore *store = stream->store;
    store->counts_pending_slots = true;
    Entry entry = node_entry_from(node, node->pending_slots);
    while (entry.node && id_compare(entry.id, end) < 0 &&
           any_group(stream, holds, entry.id, &store->last_holder))
        entry = node_entry_from(node, entry.slot + 1);
    return node->pending_slots = entry.node ? entry.slot : node->slots;
}

/* An empty node may lie further on, and a trim has to reach it to remove it. */
static bool rest_is_unread(const Stream *stream, const Node *node) {
    return stream->store->empty_nodes == 0 &&
           any_group(stream, is_behind, node_id(node, node->first_live),
                     &stream->store->last_behind);
}

/* A trim must stop at an empty node, to remove it. It must also stop where XSETID has left a last
 * ID that may be higher than those of later nodes. */
static bool can_be_skipped(const Stream *stream, Node *node, StreamId end) {
    return node->live > 0 && id_equal(node->last_id, node->ceiling) &&
           node_skip_pending(stream, node, end) == node->slots;
}

Node *stream_skip_needed_nodes(const Stream *stream, Node *node, StreamId end, uint64_t most) {
    Directory *directory = &stream->store->directory;
    for (; node; node = node->next) {
        node = directory_skip_marked(directory, node, most);
        if (!node || rest_is_unread(stream, node)) return NULL;
        if (!can_be_skipped(stream, node, end)) return node;
        directory_mark(directory, node);
        if (node->live > most) return node;
    }
    return NULL;
}

void references_forget_pending(const Stream *stream, StreamId id) {
    Node *node = stream->store->counts_pending_slots ? stream_node_at(stream, id) : NULL;
    if (!node || node->pending_slots == 0) return;
    uint32_t slot = node_seek(node, id);
    node->pending_slots = MIN(node->pending_slots, slot);
    directory_unmark(&stream->store->directory, node);
}

void references_forget_group(const Group *group) {
    StreamStore *store = group->stream->store;
    store->last_match = store->last_holder = store->last_behind = NULL;
    for (PendingCursor c = pending_first(&group->pending); c.pending; pending_next(&c))
        references_forget_pending(group->stream, c.pending->id);
}
