#include "model/removal.h"

#include "model/group.h"
#include "model/store/references.h"

/* A group needs an entry that it has yet to deliver, or has pending. */
static bool needs(const Group *group, StreamId id) {
    return id_compare(group->position, id) < 0 || pending_find(&group->pending, id);
}

bool stream_is_referenced(const Stream *stream, StreamId id) {
    return stream_any_group(stream, needs, id);
}

/* Takes the ID off every pending list that has it. */
static void drop_references(Stream *stream, StreamId id, int64_t now_ms) {
    for (GTreeNode *at = g_tree_node_first(stream_groups_with_pending(stream)); at;) {
        Group *group = g_tree_node_value(at);
        at = g_tree_node_next(at); /* before the group, perhaps, leaves the tree */
        Pending *pending = pending_find(&group->pending, id);
        if (pending) group_remove_pending(group, pending, CHANGE_DROPPED, now_ms);
    }
}

DeleteResult stream_delete(Stream *stream, StreamId id, ReferencePolicy policy, int64_t now_ms) {
    if (policy == REFERENCES_ACKED && stream_is_referenced(stream, id)) return DELETE_REFERENCED;
    if (policy == REFERENCES_DELETE) drop_references(stream, id, now_ms);
    Entry entry = stream_find(stream, id);
    if (!entry.node) return DELETE_ABSENT;
    stream_erase(stream, entry, CHANGE_DELETED);
    if (entry.node->live == 0) store_remove_node(stream, entry.node);
    if (id_compare(id, stream->max_deleted_id) > 0) stream->max_deleted_id = id;
    return DELETE_DONE;
}

int64_t trim_default_limit(NodeLimits limits) {
    return limits.max_entries == 0 ? 10000 : 100 * MIN(limits.max_entries, 10000);
}

static bool is_short_enough(const Stream *stream, const Trim *trim) {
    return trim->by == TRIM_MAXLEN && stream->length <= trim->max_length;
}

/* The ID at which a trim stops. MAXLEN has none. */
static StreamId first_kept_id(const Trim *trim) {
    return trim->by == TRIM_MINID ? trim->min_id : ID_MAX;
}

/* Whether the threshold lets the whole node go. */
static bool covers(const Stream *stream, const Trim *trim, const Node *node) {
    return trim->by == TRIM_MAXLEN ? stream->length - node->live >= trim->max_length
                                   : id_compare(node->last_id, trim->min_id) < 0;
}

/* Removes the node's entries, oldest first, for as long as the threshold and the policy allow. */
static void trim_node(Stream *stream, const Trim *trim, Node *node, int64_t now_ms) {
    bool only_acked = trim->policy == REFERENCES_ACKED;
    bool goes_whole = trim->policy == REFERENCES_KEEP && covers(stream, trim, node);
    uint32_t start = only_acked ? node_skip_pending(stream, node, first_kept_id(trim)) : 0;
    uint32_t end =
        trim->by == TRIM_MINID && !goes_whole ? node_slots_below(node, trim->min_id) : node->slots;
    for (Entry entry = node_entry_from(node, start);
         entry.node && entry.slot < end && !is_short_enough(stream, trim);
         entry = node_entry_from(node, entry.slot + 1)) {
        if (only_acked && stream_is_referenced(stream, entry.id)) continue;
        if (trim->policy == REFERENCES_DELETE) drop_references(stream, entry.id, now_ms);
        /* With KEEPREF, the default, an entry that is pending stays so, and has lost its body. */
        stream_erase(stream, entry, CHANGE_TRIMMED);
    }
}

/* How many more entries MAXLEN and LIMIT let go. A node with more than that ends the trim. */
static uint64_t most_to_go(const Stream *stream, const Trim *trim, uint64_t removed) {
    uint64_t most = trim->by == TRIM_MAXLEN ? stream->length - trim->max_length : UINT64_MAX;
    return trim->limit ? MIN(most, (uint64_t)trim->limit - removed) : most;
}

uint64_t stream_trim(Stream *stream, const Trim *trim, int64_t now_ms) {
    g_assert(trim->by != TRIM_NONE);
    uint64_t length_before = stream->length;
    for (Node *node = stream->first_node, *next; node && !is_short_enough(stream, trim);
         node = next) {
        uint64_t removed = length_before - stream->length;
        /* ACKED does not stop at an entry that is needed. It goes on to newer ones. */
        if (trim->policy == REFERENCES_ACKED)
            node = stream_skip_needed_nodes(stream, node, first_kept_id(trim),
                                            most_to_go(stream, trim, removed));
        if (!node) break;
        next = node->next;
        if (trim->limit && removed + node->live > (uint64_t)trim->limit) break;

        /* `~` never cuts inside a node, unless the policy has it look at each entry anyway. */
        bool covered = covers(stream, trim, node);
        if (!covered && trim->approximate && trim->policy == REFERENCES_KEEP) break;
        trim_node(stream, trim, node, now_ms);
        if (!covered) break;
        if (node->live == 0) store_remove_node(stream, node);
    }
    return length_before - stream->length;
}
