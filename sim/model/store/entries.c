#include "model/store/entries.h"

#include "model/store/private.h"

Node *stream_node_at(const Stream *stream, StreamId id) {
    Node *last = stream->last_node;
    if (!last || id_compare(id, last->ceiling) > 0) return NULL;
    if (!last->previous || id_compare(id, last->previous->ceiling) > 0) return last;
    return directory_find(&stream->store->directory, id);
}

size_t stream_node_count(const Stream *stream) {
    return stream->store->directory.node_count;
}

Entry node_entry_from(Node *node, uint32_t slot) {
    for (slot = MAX(slot, node->first_live); slot < node->slots; slot++)
        if (node_is_live(node, slot)) return (Entry){node, slot, node_id(node, slot)};
    return (Entry){0};
}

/* The first live entry from this slot on. */
static Entry live_from(Node *node, uint32_t slot) {
    for (; node; node = node->next, slot = 0) {
        Entry entry = node_entry_from(node, slot);
        if (entry.node) return entry;
    }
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

Entry stream_find_after(const Stream *stream, Entry previous, StreamId id) {
    if (previous.node) entry_next(&previous);
    return previous.node && id_equal(previous.id, id) ? previous : stream_find(stream, id);
}

void entry_next(Entry *entry) {
    *entry = live_from(entry->node, entry->slot + 1);
}

void entry_previous(Entry *entry) {
    *entry = live_before(entry->node, entry->slot);
}

void store_append_node(Stream *stream, Node *node) {
    Node *last = stream->last_node;
    if (last) stream->store->sealed_bytes += node_bytes(last);
    node->previous = last;
    node->next = NULL;
    node->ordinal = last ? last->ordinal + 1 : 1;
    *(last ? &last->next : &stream->first_node) = node;
    stream->last_node = node;
    directory_add(&stream->store->directory, node);
    stream->store->empty_nodes += node->live == 0;
    stream->store->radix_nodes = 0;
}

void store_append(Stream *stream, StreamId id, const Str *words, size_t count, bool in_new_node) {
    Node *node = stream->last_node;
    if (in_new_node) {
        if (node) node_seal(node);
        node = node_new(id, words, count);
        node_append(node, id, words, count);
        store_append_node(stream, node);
    } else {
        stream->store->empty_nodes -= node->live == 0;
        directory_unmark(&stream->store->directory, node);
        node_append(node, id, words, count);
    }
}

void store_erase(Stream *stream, Entry entry) {
    node_delete(entry.node, entry.slot);
    if (entry.node->live > 0) return;
    stream->store->empty_nodes++;
    directory_unmark(&stream->store->directory, entry.node);
}

void store_remove_node(Stream *stream, Node *node) {
    g_assert(node->live == 0 && stream->store->empty_nodes > 0);
    stream->store->empty_nodes--;
    const Node *unsealed = node->next ? node : node->previous;
    if (unsealed) stream->store->sealed_bytes -= node_bytes(unsealed);
    *(node->previous ? &node->previous->next : &stream->first_node) = node->next;
    *(node->next ? &node->next->previous : &stream->last_node) = node->previous;
    directory_remove(&stream->store->directory, node);
    stream->store->radix_nodes = 0;
    node_free(node);
}
