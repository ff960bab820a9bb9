/* A stream is a log: entries are added at its end, with IDs that only rise. They are kept in
 * storage nodes, runs of about a hundred, which users meet because a `~` trim removes only whole
 * ones. */
#pragma once

#include "model/data.h"
#include "model/store/entries.h"
#include "model/store/streams.h"

/* When the last node counts as full. 0 turns a test off. */
typedef struct {
    int64_t max_entries, max_bytes;
} NodeLimits;

/* The ID that `*` stands for. The stream's last ID must not be the highest there is. */
StreamId stream_next_id(const Stream *stream, int64_t now_ms);
/* The ID must be above the last one. `words` are names and values in turn. */
void stream_append(Stream *stream, StreamId id, const Str *words, size_t count, NodeLimits limits);

/* Marks the entry deleted, as a change of this kind. Groups are not told: see model/removal.h. */
void stream_erase(Stream *stream, Entry entry, ChangeKind kind);

/* XSETID. `entries_added` is left alone if negative, and `max_deleted_id` if 0-0. */
typedef enum {
    SETID_DONE,
    SETID_BELOW_DELETED,
    SETID_BELOW_LAST_ENTRY,
    SETID_FEWER_THAN_LENGTH,
} SetIdResult;
SetIdResult stream_set_id(Stream *stream, StreamId last_id, int64_t entries_added,
                          StreamId max_deleted_id);

/* Tells the listener; the key is filled in here. */
static inline void stream_report(const Stream *stream, Change *change) {
    change->key = stream->key;
    if (stream->listener.hear) stream->listener.hear(stream->listener.context, change);
}
