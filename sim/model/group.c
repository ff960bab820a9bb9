#include "model/group.h"

Group *group_create(Stream *stream, Str name, StreamId position, int64_t entries_read) {
    Group *group = store_add_group(stream, name);
    group_set_position(group, position, entries_read);
    return group;
}

void group_destroy(Group *group) {
    store_remove_group(group);
}

/* The position and the lag.
 *
 * A stream counts the entries ever added and a group those it has read, and the lag is the
 * difference. That fails in two cases:
 *
 *   - an entry at or beyond the position has been deleted by ID, so the difference may be too
 * large;
 *   - the group was put in place by ID, with no ENTRIESREAD, so its own count is missing.
 *
 * Redis never counts entries one by one, so the lag is then unknown (nil). The exceptions are where
 * no count is needed: in an empty stream, at the stream's last ID, and at or before the first entry
 * of a stream that has no hole. A hole is left by deleting by ID; a trim never counts as one. */

void group_set_position(Group *group, StreamId position, int64_t entries_read) {
    group->position = position;
    group->entries_read = entries_read == UNKNOWN
                              ? UNKNOWN
                              : (int64_t)MIN((uint64_t)entries_read, group->stream->entries_added);
}

bool group_raise_position(Group *group, StreamId position) {
    if (id_compare(position, group->position) <= 0) return false;
    group->position = position;
    return true;
}

/* Whether an entry at or beyond the position has been deleted. */
static bool has_hole_ahead(const Group *group) {
    const Stream *stream = group->stream;
    return stream->length > 0 && !id_equal(stream->max_deleted_id, ID_MIN) &&
           id_compare(stream->max_deleted_id, group->position) >= 0;
}

/* How many entries had been added up to this ID, or UNKNOWN. It can be worked out only at the two
 * ends of the stream: at its last ID, and at or before its first live entry. */
static int64_t estimate_entries_read(const Stream *stream, StreamId id) {
    int64_t added = (int64_t)stream->entries_added;
    int to_last = id_compare(id, stream->last_id), to_first = id_compare(id, stream->first_id);
    if (added == 0) return 0;
    if (stream->length == 0 && to_last <= 0) return added;
    if (!id_equal(id, ID_MIN) && id_compare(id, stream->max_deleted_id) < 0) return UNKNOWN;
    if (to_last >= 0) return to_last == 0 ? added : UNKNOWN;
    /* At the front, every entry that is gone lies before this ID, unless the stream has a hole. */
    if (to_first > 0 || id_compare(stream->max_deleted_id, stream->first_id) >= 0) return UNKNOWN;
    return (int64_t)(stream->entries_added - stream->length + (to_first == 0));
}

void group_advance(Group *group, StreamId id) {
    const Stream *stream = group->stream;
    g_assert(id_compare(id, group->position) > 0);
    if (group->entries_read != UNKNOWN && id_compare(group->position, stream->first_id) >= 0 &&
        !has_hole_ahead(group))
        group->entries_read = (int64_t)((uint64_t)group->entries_read + 1);
    else
        group->entries_read = estimate_entries_read(stream, id);
    group->position = id;
}

bool group_lag(const Group *group, int64_t *lag) {
    const Stream *stream = group->stream;
    if (stream->entries_added == 0 || stream->length == 0) {
        *lag = 0;
    } else if (id_compare(group->position, stream->first_id) < 0 &&
               id_compare(stream->max_deleted_id, stream->first_id) < 0) {
        *lag = (int64_t)stream->length; /* all that is left lies ahead, with no hole in it */
    } else {
        int64_t read = group->entries_read;
        if (read == UNKNOWN || has_hole_ahead(group))
            read = estimate_entries_read(stream, group->position);
        if (read == UNKNOWN) return false;
        *lag = (int64_t)(stream->entries_added - (uint64_t)read);
    }
    return true;
}

/* Consumers. */

Consumer *consumer_create(Group *group, Str name, int64_t now_ms) {
    Consumer *consumer = store_add_consumer(group, name);
    consumer->seen_ms = now_ms;
    consumer->active_ms = -1;
    return consumer;
}

Consumer *consumer_arrive(Group *group, Str name, int64_t now_ms, bool *is_new) {
    Consumer *consumer = consumer_find(group, name);
    *is_new = !consumer;
    if (!consumer) return consumer_create(group, name, now_ms);
    consumer->seen_ms = now_ms;
    return consumer;
}

void consumer_delete(Group *group, Consumer *consumer, int64_t now_ms) {
    for (Pending *pending; (pending = pending_first(&consumer->pending).pending);)
        group_remove_pending(group, pending, CHANGE_DROPPED, now_ms);
    store_remove_consumer(group, consumer);
}

void group_remove_pending(Group *group, Pending *pending, ChangeKind kind, int64_t now_ms) {
    g_assert(kind == CHANGE_ACKED || kind == CHANGE_DROPPED);
    Change change = group_change(group, kind, pending, now_ms);
    store_remove_pending(group, pending);
    stream_report(group->stream, &change);
}
