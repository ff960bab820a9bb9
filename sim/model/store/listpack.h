/* How many bytes a storage node takes in Redis, whose encoding is called a listpack. Nothing here
 * is stored that way. The size matters because stream-node-max-bytes decides by it where a node
 * ends, and so where a `~` trim stops. */
#pragma once

#include "model/id.h"

/* `words` are the names and values of an entry, in turn. */

/* A node that has only its head: the names of its first entry. Its two counts are left out. */
size_t listpack_head_bytes(const Str *words, size_t count);
/* The counts of live and of deleted entries. */
size_t listpack_counts_bytes(uint32_t live, uint32_t deleted);
/* One entry of the node that begins at `key`. If it shares the head's names, it omits them. */
size_t listpack_entry_bytes(StreamId key, StreamId id, const Str *words, size_t count,
                            bool shares_names);
