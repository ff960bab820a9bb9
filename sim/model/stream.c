#include "model/stream.h"

/* No node grows past this, whatever the settings say. */
#define NODE_MAX_BYTES (1 << 30)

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
    g_assert(id_compare(id, stream->last_id) > 0 && count % 2 == 0);
    bool in_new_node = !stream->last_node || is_full(stream->last_node, words, count, limits);
    store_append(stream, id, words, count, in_new_node);
    if (stream->length++ == 0) stream->first_id = id;
    stream->last_id = id;
    stream->entries_added++;
    stream_report(stream, &(Change){.kind = CHANGE_ADDED, .id = id, .idle_ms = -1});
}

void stream_erase(Stream *stream, Entry entry, ChangeKind kind) {
    g_assert(stream->length > 0);
    store_erase(stream, entry);
    stream->length--;
    if (id_equal(entry.id, stream->first_id)) {
        Entry next = entry;
        entry_next(&next);
        stream->first_id = next.id;
    }
    stream_report(stream, &(Change){.kind = kind, .id = entry.id, .idle_ms = -1});
}

SetIdResult stream_set_id(Stream *stream, StreamId last_id, int64_t entries_added,
                          StreamId max_deleted_id) {
    if (id_compare(last_id, stream->max_deleted_id) < 0) return SETID_BELOW_DELETED;
    if (stream_seek_after(stream, last_id).node) return SETID_BELOW_LAST_ENTRY;
    if (entries_added >= 0 && (uint64_t)entries_added < stream->length)
        return SETID_FEWER_THAN_LENGTH;

    store_set_last_id(stream, last_id);
    if (entries_added >= 0) stream->entries_added = (uint64_t)entries_added;
    if (!id_equal(max_deleted_id, ID_MIN)) stream->max_deleted_id = max_deleted_id;
    return SETID_DONE;
}
