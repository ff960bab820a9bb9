/* A stream's entries: finding them, and storing them in its chain of nodes. */
#pragma once

#include "model/data.h"

/* A place in a stream, valid until the stream changes:
 *
 *     for (Entry e = stream_seek(s, from); e.node; entry_next(&e)) ... e.id ...
 *
 * These visit live entries. For deleted ones too, walk the nodes and their slots (store/node.h). */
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
/* stream_find, but quicker if the ID is the next after `previous`, which may be no entry. */
Entry stream_find_after(const Stream *stream, Entry previous, StreamId id);
void entry_next(Entry *entry);
void entry_previous(Entry *entry);

static inline Fields entry_fields(Entry entry) {
    return node_fields(entry.node, entry.slot);
}

/* The first node with an entry, live or deleted, at or after the ID; NULL if there is none. */
Node *stream_node_at(const Stream *stream, StreamId id);

/* The node's first live entry from this slot on. */
Entry node_entry_from(Node *node, uint32_t slot);
size_t stream_node_count(const Stream *stream);

/* The functions named store_ are for the rules, which keep the stream's counters themselves. */

/* Stores an entry in the last node, or in a new one. `words` are names and values in turn. */
void store_append(Stream *stream, StreamId id, const Str *words, size_t count, bool in_new_node);
void store_append_node(Stream *stream, Node *node);
/* Marks the entry deleted. Its node stays, even if that leaves it empty. */
void store_erase(Stream *stream, Entry entry);
/* The node must have no live entry. */
void store_remove_node(Stream *stream, Node *node);
