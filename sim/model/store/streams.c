#include "model/store/streams.h"

#include "model/store/entries.h"
#include "model/store/groups.h"
#include "model/store/private.h"

Stream *stream_new(IdempotenceLimits limits) {
    StreamStore *store = g_new(StreamStore, 1);
    *store = (StreamStore){.stream = {.groups = g_tree_new_with_data(str_key_compare, NULL),
                                      .idempotence.limits = limits,
                                      .store = store}};
    return &store->stream;
}

Stream *stream_copy(const Stream *stream) {
    Stream *copy = stream_new(stream->idempotence.limits);
    for (const Node *node = stream->first_node; node; node = node->next)
        store_append_node(copy, node_copy(node));
    copy->length = stream->length;
    copy->entries_added = stream->entries_added;
    copy->first_id = stream->first_id;
    copy->last_id = stream->last_id;
    copy->max_deleted_id = stream->max_deleted_id;
    groups_copy(copy, stream);
    idempotence_copy(&copy->idempotence, &stream->idempotence);
    return copy;
}

void stream_free(Stream *stream) {
    groups_free(stream);
    for (Node *node = stream->first_node, *next; node; node = next) {
        next = node->next;
        node_free(node);
    }
    directory_clear(&stream->store->directory);
    idempotence_forget(&stream->idempotence);
    g_free(stream->store);
}

static size_t sealed_bytes_from(const Node *node) {
    size_t bytes = 0;
    for (; node && node->next; node = node->next) bytes += node_bytes(node);
    return bytes;
}

void store_set_last_id(Stream *stream, StreamId last_id) {
    if (id_compare(last_id, stream->last_id) < 0) groups_forget_claim_orders(stream);
    stream->last_id = last_id;
    /* The nodes that reach beyond the ID will lose slots, so they are counted again. */
    Node *first = stream->last_node;
    while (first && first->previous && id_compare(first->previous->ceiling, last_id) > 0)
        first = first->previous;
    stream->store->sealed_bytes -= sealed_bytes_from(first);
    directory_lower_ceiling(&stream->store->directory, last_id);
    stream->store->sealed_bytes += sealed_bytes_from(first);
}

/* MEMORY USAGE shows these. They are fixed, so that it answers the same on every machine. */
enum {
    STREAM_BYTES = 272,
    NODE_BYTES = 160,
    GROUP_BYTES = 192,
    CONSUMER_BYTES = 72,
    PENDING_BYTES = 48,
    RECORD_BYTES = 96, /* of idempotence */
    PLACE_BYTES = 4,   /* of a slot in its node, or of a pending entry in one list */
};

static size_t group_bytes(const Group *group) {
    size_t places = 2 * group->pending.length + group->store->claim_order.length;
    return GROUP_BYTES + group->name.length + group->pending.length * PENDING_BYTES +
           places * PLACE_BYTES + (size_t)g_tree_nnodes(group->consumers) * CONSUMER_BYTES +
           group->store->name_bytes;
}

size_t node_bytes(const Node *node) {
    return NODE_BYTES + node->used + (size_t)node->slots * PLACE_BYTES;
}

size_t stream_bytes(const Stream *stream) {
    size_t bytes = STREAM_BYTES + (size_t)stream->idempotence.tracked * RECORD_BYTES;
    if (stream->last_node) bytes += stream->store->sealed_bytes + node_bytes(stream->last_node);
    FOR_EACH (Group, group, stream->groups) bytes += group_bytes(group);
    return bytes;
}
