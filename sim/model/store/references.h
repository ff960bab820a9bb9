/* Searches for the groups that still need an entry, for the ACKED policy (model/removal.h). A plain
 * loop would give the same answers, but would ask every group about every entry on every trim. */
#pragma once

#include "model/data.h"

/* Whether any of the stream's groups passes the test. They are asked in no fixed order. */
bool stream_any_group(const Stream *stream, bool (*test)(const Group *, StreamId), StreamId id);

/* The first slot of the node with a live entry that no group has pending, or node->slots. */
uint32_t node_first_not_pending(const Stream *stream, Node *node);

/* Goes on from this node, past nodes of 1 to `most` entries that are all pending or unread in some
 * group. It may stop early. NULL if it comes to the end, or to where only unread entries are left.
 */
Node *stream_skip_needed_nodes(const Stream *stream, Node *node, uint64_t most);

/* For store/groups.c: a group has stopped having this ID pending, or is about to be removed. */
void references_forget_pending(const Stream *stream, StreamId id);
void references_forget_group(const Group *group);
