#include "model/removal.h"

#include "model/group.h"

static bool has_yet_to_read(const Group *group, StreamId id) {
    return id_compare(group->position, id) < 0;
}

static bool needs(const Group *group, StreamId id) {
    return has_yet_to_read(group, id) || pending_find(&group->pending, id);
}

/* The search goes round from the group that ended the last one. Otherwise many groups, each asking
 * after its own acknowledgement, would pass over all the earlier ones again. */
static bool any_group(Stream *stream, bool (*test)(const Group *, StreamId), StreamId id,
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

bool stream_is_referenced(Stream *stream, StreamId id) {
    return any_group(stream, needs, id, &stream->last_user);
}

static void drop_references(Stream *stream, StreamId id, int64_t now_ms) {
    for (GTreeNode *at = g_tree_node_first(stream_holders(stream)); at;) {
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
    if (entry.node->live == 0) stream_remove_node(stream, entry.node);
    if (id_compare(id, stream->max_deleted_id) > 0) stream->max_deleted_id = id;
    return DELETE_DONE;
}

int64_t trim_default_limit(NodeLimits limits) {
    return limits.max_entries == 0 ? 10000 : 100 * MIN(limits.max_entries, 10000);
}

static bool is_short_enough(const Stream *stream, const Trim *trim) {
    return trim->by == TRIM_MAXLEN && stream->length <= trim->max_length;
}

/* Whether the threshold lets the whole node go. */
static bool covers(const Stream *stream, const Trim *trim, const Node *node) {
    return trim->by == TRIM_MAXLEN ? stream->length - node->live >= trim->max_length
                                   : id_compare(node->last_id, trim->min_id) < 0;
}

static void trim_node(Stream *stream, const Trim *trim, Node *node, int64_t now_ms) {
    bool spares = trim->policy == REFERENCES_ACKED;
    bool is_spared = spares && directory_is_spared(&stream->directory, node);
    bool goes_whole = trim->policy == REFERENCES_KEEP && covers(stream, trim, node);
    uint32_t end = trim->by == TRIM_MINID && !goes_whole ? node_seek_forgotten(node, trim->min_id)
                                                         : node->slots;
    for (uint32_t slot = node->first_live; !is_spared && slot < node->slots; slot++) {
        if (slot >= end) return;
        if (!node_is_live(node, slot)) continue;
        StreamId id = node_id(node, slot);
        if (is_short_enough(stream, trim)) return;
        if (trim->by == TRIM_MINID && id_compare(id, trim->min_id) >= 0) return;
        if (spares && stream_is_referenced(stream, id)) continue;
        if (trim->policy == REFERENCES_DELETE) drop_references(stream, id, now_ms);
        stream_erase(stream, (Entry){node, slot, id}, CHANGE_TRIMMED);
    }
    if (spares) directory_spare(&stream->directory, node);
}

/* The next node at which the trim has something to do. A spared one only matters if it is so large
 * that it ends the trim. */
static Node *next_to_visit(Stream *stream, const Trim *trim, Node *node, uint64_t removed) {
    if (is_short_enough(stream, trim)) return NULL;
    if (trim->policy != REFERENCES_ACKED) return node;
    uint64_t most = trim->by == TRIM_MAXLEN ? stream->length - trim->max_length : UINT64_MAX;
    if (trim->limit) most = MIN(most, (uint64_t)trim->limit - removed);
    return directory_pass_spared(&stream->directory, node, most);
}

/* With ACKED, nothing beyond the slowest group can go, so a long backlog need not be walked. */
static bool rest_is_unread(Stream *stream, const Trim *trim, const Node *node) {
    if (trim->policy != REFERENCES_ACKED || stream->empty_nodes > 0) return false;
    return any_group(stream, has_yet_to_read, node_id(node, node->first_live),
                     &stream->last_laggard);
}

uint64_t stream_trim(Stream *stream, const Trim *trim, int64_t now_ms) {
    uint64_t length_before = stream->length;
    for (Node *node = stream->first_node, *next; node; node = next) {
        uint64_t removed = length_before - stream->length;
        node = next_to_visit(stream, trim, node, removed);
        if (!node || rest_is_unread(stream, trim, node)) break;
        next = node->next;
        if (trim->limit && removed + node->live > (uint64_t)trim->limit) break;

        /* `~` never cuts inside a node, unless the policy has it look at each entry anyway. */
        bool covered = covers(stream, trim, node);
        if (!covered && trim->approximate && trim->policy == REFERENCES_KEEP) break;
        trim_node(stream, trim, node, now_ms);
        if (!covered) break;
        if (node->live == 0) stream_remove_node(stream, node);
    }
    return length_before - stream->length;
}
