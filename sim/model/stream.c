#include "model/stream.h"

#include "model/group.h"

/* No node grows past this, whatever the settings say. */
#define NODE_MAX_BYTES (1 << 30)

Stream *stream_new(IdempotenceLimits limits) {
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){.groups = g_tree_new_with_data(str_key_compare, NULL),
                       .idempotence.limits = limits};
    return stream;
}

static void link_node(Stream *stream, Node *node) {
    Node *last = stream->last_node;
    node->previous = last;
    node->next = NULL;
    node->ordinal = last ? last->ordinal + 1 : 1;
    *(last ? &last->next : &stream->first_node) = node;
    stream->last_node = node;
    directory_add(&stream->directory, node);
    stream->radix_nodes = 0;
}

Stream *stream_copy(const Stream *stream) {
    Stream *copy = stream_new(stream->idempotence.limits);
    for (const Node *node = stream->first_node; node; node = node->next)
        link_node(copy, node_copy(node));
    copy->empty_nodes = stream->empty_nodes;
    copy->length = stream->length;
    copy->entries_added = stream->entries_added;
    copy->first_id = stream->first_id;
    copy->last_id = stream->last_id;
    copy->max_deleted_id = stream->max_deleted_id;
    FOR_EACH (Group, group, stream->groups) group_copy(copy, group);
    idempotence_copy(&copy->idempotence, &stream->idempotence);
    return copy;
}

void stream_free(Stream *stream) {
    FOR_EACH (Group, group, stream->groups) group_free(group);
    for (Node *node = stream->first_node, *next; node; node = next) {
        next = node->next;
        node_free(node);
    }
    g_tree_unref(stream->groups);
    g_clear_pointer(&stream->holders, g_tree_unref);
    directory_clear(&stream->directory);
    idempotence_forget(&stream->idempotence);
    g_free(stream);
}

size_t stream_bytes(const Stream *stream) {
    enum { RECORD_BYTES = 96 };
    size_t bytes = sizeof *stream + (size_t)stream->idempotence.tracked * RECORD_BYTES;
    for (const Node *node = stream->first_node; node; node = node->next) bytes += node_bytes(node);
    FOR_EACH (Group, group, stream->groups) bytes += group_bytes(group);
    return bytes;
}

/* Finding entries. */

Node *stream_node_at(const Stream *stream, StreamId id) {
    Node *last = stream->last_node;
    if (!last || id_compare(id, last->ceiling) > 0) return NULL;
    if (!last->previous || id_compare(id, last->previous->ceiling) > 0) return last;
    return directory_find(&stream->directory, id);
}

/* The first live entry from this slot on. */
static Entry live_from(Node *node, uint32_t slot) {
    for (; node; node = node->next, slot = 0)
        for (slot = MAX(slot, node->first_live); slot < node->slots; slot++)
            if (node_is_live(node, slot)) return (Entry){node, slot, node_id(node, slot)};
    return (Entry){0};
}

/* The last live entry before this slot. */
static Entry live_before(Node *node, uint32_t slot) {
    for (; node; node = node->previous, slot = UINT32_MAX)
        for (slot = MIN(slot, node->slots); slot-- > node->first_live;)
            if (node_is_live(node, slot)) return (Entry){node, slot, node_id(node, slot)};
    return (Entry){0};
}

Entry stream_seek(const Stream *stream, StreamId id) {
    Node *node = stream_node_at(stream, id);
    return node ? live_from(node, node_seek(node, id)) : (Entry){0};
}

Entry stream_seek_after(const Stream *stream, StreamId id) {
    return id_increment(&id) ? stream_seek(stream, id) : (Entry){0};
}

Entry stream_seek_back(const Stream *stream, StreamId id) {
    Node *node = id_increment(&id) ? stream_node_at(stream, id) : NULL;
    return node ? live_before(node, node_seek(node, id))
                : live_before(stream->last_node, UINT32_MAX);
}

Entry stream_find(const Stream *stream, StreamId id) {
    Node *node = stream_node_at(stream, id);
    uint32_t slot = node ? node_seek(node, id) : 0;
    bool found =
        node && slot < node->slots && node_is_live(node, slot) && id_equal(node_id(node, slot), id);
    return found ? (Entry){node, slot, id} : (Entry){0};
}

void entry_next(Entry *entry) {
    *entry = live_from(entry->node, entry->slot + 1);
}

void entry_previous(Entry *entry) {
    *entry = live_before(entry->node, entry->slot);
}

/* Adding and erasing. */

StreamId stream_next_id(const Stream *stream, int64_t now_ms) {
    /* IDs never go back, even if the clock does: the sequence counts on until it catches up. */
    if ((uint64_t)now_ms > stream->last_id.ms) return (StreamId){(uint64_t)now_ms, 0};
    StreamId id = stream->last_id;
    id_increment(&id);
    return id;
}

static bool is_full(const Node *node, const Str *words, size_t count, NodeLimits limits) {
    if (limits.max_entries && node->live + node->deleted >= limits.max_entries) return true;
    size_t size = node_redis_size(node);
    for (size_t i = 0; i < count; i++) size += words[i].length;
    return size >= NODE_MAX_BYTES || (limits.max_bytes && size >= (size_t)limits.max_bytes);
}

void stream_append(Stream *stream, StreamId id, const Str *words, size_t count, NodeLimits limits) {
    g_assert(id_compare(id, stream->last_id) > 0);
    Node *node = stream->last_node;
    if (node && !is_full(node, words, count, limits)) {
        stream->empty_nodes -= node->live == 0;
        directory_unspare(&stream->directory, node);
        node_append(node, id, words, count);
    } else {
        if (node) node_seal(node);
        node = node_new(id, words, count);
        node_append(node, id, words, count);
        link_node(stream, node);
    }
    if (stream->length++ == 0) stream->first_id = id;
    stream->last_id = id;
    stream->entries_added++;
    stream_report(stream, &(Change){.kind = CHANGE_ADDED, .id = id, .idle_ms = -1});
}

void stream_erase(Stream *stream, Entry entry, ChangeKind kind) {
    node_delete(entry.node, entry.slot);
    stream->empty_nodes += entry.node->live == 0;
    if (entry.node->live == 0) directory_unspare(&stream->directory, entry.node);
    stream->length--;
    if (id_equal(entry.id, stream->first_id))
        stream->first_id = live_from(entry.node, entry.slot).id;
    stream_report(stream, &(Change){.kind = kind, .id = entry.id, .idle_ms = -1});
}

void stream_remove_node(Stream *stream, Node *node) {
    g_assert(node->live == 0);
    stream->empty_nodes--;
    *(node->previous ? &node->previous->next : &stream->first_node) = node->next;
    *(node->next ? &node->next->previous : &stream->last_node) = node->previous;
    directory_remove(&stream->directory, node);
    stream->radix_nodes = 0;
    node_free(node);
}

void stream_unspare(Stream *stream, StreamId first, StreamId last) {
    for (Node *node = stream->directory.spared.width ? stream_node_at(stream, first) : NULL; node;
         node = id_compare(node->ceiling, last) < 0 ? node->next : NULL)
        directory_unspare(&stream->directory, node);
}

SetIdResult stream_set_id(Stream *stream, StreamId last_id, int64_t entries_added,
                          StreamId max_deleted_id) {
    if (id_compare(last_id, stream->max_deleted_id) < 0) return SETID_BELOW_DELETED;
    if (stream_seek_after(stream, last_id).node) return SETID_BELOW_LAST_ENTRY;
    if (entries_added >= 0 && (uint64_t)entries_added < stream->length)
        return SETID_FEWER_THAN_LENGTH;

    if (id_compare(last_id, stream->last_id) < 0)
        FOR_EACH (Group, group, stream->groups) group_forget_claim_order(group);
    stream->last_id = last_id;
    if (entries_added >= 0) stream->entries_added = (uint64_t)entries_added;
    if (!id_equal(max_deleted_id, ID_MIN)) stream->max_deleted_id = max_deleted_id;
    directory_lower_ceiling(&stream->directory, last_id);
    return SETID_DONE;
}

/* Redis finds a node through a radix tree of the keys, each as 16 bytes, high byte first. */

enum { KEY_BYTES = 16 };

static unsigned key_byte(const Node *node, unsigned index) {
    uint64_t half = index < 8 ? node->key.ms : node->key.seq;
    return (half >> (56 - 8 * (index % 8))) & 0xff;
}

/* The size of the subtree for the nodes from `first` to `last`, which agree before byte `at`. */
static size_t count_radix_nodes(const Node *first, const Node *last, unsigned at) {
    unsigned start = at;
    while (at < KEY_BYTES && key_byte(first, at) == key_byte(last, at)) at++;
    size_t count = at > start ? 2 : 1; /* a shared run of bytes is a node of its own */
    if (at == KEY_BYTES) return count;
    for (const Node *node = first;; node = node->next) {
        if (node != last && key_byte(node->next, at) == key_byte(first, at)) continue;
        count += count_radix_nodes(first, node, at + 1);
        if (node == last) return count;
        first = node->next;
    }
}

size_t stream_radix_nodes(Stream *stream) {
    if (!stream->first_node) return 1;
    if (!stream->radix_nodes)
        stream->radix_nodes = count_radix_nodes(stream->first_node, stream->last_node, 0);
    return stream->radix_nodes;
}
