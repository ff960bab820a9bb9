/* Searches for the groups that still need an entry, for the ACKED policy (model/removal.h). A plain
 * loop would give the same answers, but would ask every group about every entry on every trim. */
#pragma once

#include "model/data.h"

/* Whether any of the stream's groups passes the test. They are asked in no fixed order. */
bool stream_any_group(const Stream *stream, bool (*test)(const Group *, StreamId), StreamId id);

/* Both of these only skip entries that some group needs, and may stop sooner than they have to.
 * Neither spends time on entries from `end` on. */

/* A slot of the node before which every live entry is pending. */
uint32_t node_skip_pending(const Stream *stream, Node *node, StreamId end);
/* Goes on from this node, past nodes of 1 to `most` entries that are all pending or unread. NULL if
 * no other kind is left. */
Node *stream_skip_needed_nodes(const Stream *stream, Node *node, StreamId end, uint64_t most);

/* For store/groups.c: a group has stopped having this ID pending, or is about to be removed. */
void references_forget_pending(const Stream *stream, StreamId id);
void references_forget_group(const Group *group);
