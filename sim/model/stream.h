/* A stream: entries in ID order, kept in a chain of storage nodes, and the groups that read them.
 * Anyone may read these fields; only sim/model writes them. */
#pragma once

#include "model/change.h"
#include "model/directory.h"
#include "model/idempotence.h"

typedef struct Group Group;

typedef struct Stream {
    Str key; /* the keyspace sets these two */
    ChangeListener listener;

    Node *first_node, *last_node;
    Directory directory;
    size_t empty_nodes;
    size_t radix_nodes; /* 0 until stream_radix_nodes has counted them as they are now */

    uint64_t length;        /* live entries */
    uint64_t entries_added; /* ever */
    StreamId first_id;      /* of the first live entry, or 0-0 */
    StreamId last_id;       /* the last one generated, live or not */
    StreamId max_deleted_id;

    GTree *groups;                       /* a name (Str *) -> its Group, in byte order */
    Group *recent_group;                 /* most commands name the same one as the last */
    GTreeNode *last_user, *last_laggard; /* see model/removal.c */
    GTree *holders;                      /* see stream_holders */
    Idempotence idempotence;
} Stream;

/* When the last node counts as full. 0 turns a test off. */
typedef struct {
    int64_t max_entries, max_bytes;
} NodeLimits;

Stream *stream_new(IdempotenceLimits limits);
Stream *stream_copy(const Stream *stream);
void stream_free(Stream *stream);
/* Roughly the memory that it takes, groups included. */
size_t stream_bytes(const Stream *stream);

/* A place in a stream, valid until the stream changes:
 *
 *     for (Entry e = stream_seek(s, from); e.node; entry_next(&e)) ... e.id ...
 *
 * These visit live entries. For deleted ones too, walk the nodes and their slots (model/node.h). */
typedef struct {
    Node *node; /* NULL when there is no such entry */
    uint32_t slot;
    StreamId id;
} Entry;

/* The first live entry at or after the ID, after it, at or before it, and exactly at it. */
Entry stream_seek(const Stream *stream, StreamId id);
Entry stream_seek_after(const Stream *stream, StreamId id);
Entry stream_seek_back(const Stream *stream, StreamId id);
Entry stream_find(const Stream *stream, StreamId id);
void entry_next(Entry *entry);
void entry_previous(Entry *entry);

static inline Fields entry_fields(Entry entry) {
    return node_fields(entry.node, entry.slot);
}

/* The first node with an entry, live or deleted, at or after the ID; NULL if there is none. */
Node *stream_node_at(const Stream *stream, StreamId id);

/* The ID that `*` stands for. The stream's last ID must not be the highest there is. */
StreamId stream_next_id(const Stream *stream, int64_t now_ms);
/* The ID must be above the last one. `words` are names and values in turn. */
void stream_append(Stream *stream, StreamId id, const Str *words, size_t count, NodeLimits limits);

/* Marks the entry deleted, as a change of this kind. Its node stays, even if that leaves it empty.
 */
void stream_erase(Stream *stream, Entry entry, ChangeKind kind);
/* The node must have no live entry. */
void stream_remove_node(Stream *stream, Node *node);

/* A group may no longer need these entries, so their nodes are not spared (model/directory.h). */
void stream_unspare(Stream *stream, StreamId first, StreamId last);

/* XSETID. `entries_added` is left alone if negative, and `max_deleted_id` if 0-0. */
typedef enum {
    SETID_DONE,
    SETID_BELOW_DELETED,
    SETID_BELOW_LAST_ENTRY,
    SETID_FEWER_THAN_LENGTH,
} SetIdResult;
SetIdResult stream_set_id(Stream *stream, StreamId last_id, int64_t entries_added,
                          StreamId max_deleted_id);

/* How many nodes Redis's radix tree of storage nodes would have. */
size_t stream_radix_nodes(Stream *stream);

/* Tells the listener; the key is filled in here. */
static inline void stream_report(const Stream *stream, Change *change) {
    change->key = stream->key;
    if (stream->listener.hear) stream->listener.hear(stream->listener.context, change);
}
