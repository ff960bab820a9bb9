#include "model/delivery.h"

/* XAUTOCLAIM looks at this many pending entries for each that it may return. */
#define SCAN_FACTOR 10

static int64_t one_more(int64_t deliveries) {
    return deliveries + (deliveries < INT64_MAX);
}

static void hand_over(Reader *reader, Change *change, const Delivery *delivery) {
    change->consumer = reader->consumer->name;
    stream_report(reader->group->stream, change);
    reader->receive(reader, delivery);
}

/* Makes the pending entry the reader's, and hands it over. Its idle time counts afresh from
 * `delivered_ms`. */
static void take(Reader *reader, ChangeKind kind, Pending *pending, Entry entry,
                 int64_t delivered_ms, int64_t deliveries) {
    g_assert(entry.node && id_equal(entry.id, pending->id));
    Change change = group_change(reader->group, kind, pending, reader->now_ms);
    Delivery delivery = {pending->id, entry, .pending = pending};
    if (kind != CHANGE_DELIVERED) {
        delivery.idle_ms = reader->now_ms - pending->delivered_ms;
        delivery.deliveries = pending->deliveries;
    }
    store_assign_pending(reader->group, pending, reader->consumer, delivered_ms);
    change.deliveries = pending->deliveries = deliveries;
    if (kind != CHANGE_REDELIVERED) reader->consumer->active_ms = reader->now_ms;
    hand_over(reader, &change, &delivery);
}

size_t deliver_new(Reader *reader, size_t most, bool no_ack) {
    Group *group = reader->group;
    size_t count = 0;
    for (Entry entry = stream_seek_after(group->stream, group->position);
         entry.node && count < most; entry_next(&entry), count++) {
        group_advance(group, entry.id);
        if (no_ack) {
            Change change = {CHANGE_DELIVERED, entry.id, .group = group->name, .idle_ms = -1};
            hand_over(reader, &change, &(Delivery){.id = entry.id, .entry = entry});
            continue;
        }
        /* It can be pending already if the position was set back. Its count starts again. */
        Pending *pending = pending_find(&group->pending, entry.id);
        if (!pending) pending = store_add_pending(group, entry.id);
        take(reader, CHANGE_DELIVERED, pending, entry, reader->now_ms, 1);
    }
    return count;
}

size_t deliver_history(Reader *reader, StreamId after, size_t most) {
    size_t count = 0;
    if (!id_increment(&after)) return 0;
    for (PendingCursor c = pending_seek(&reader->consumer->pending, after);
         c.pending && count < most; pending_next(&c), count++) {
        Pending *pending = c.pending;
        Entry entry = stream_find(reader->group->stream, pending->id);
        if (entry.node) {
            take(reader, CHANGE_REDELIVERED, pending, entry, reader->now_ms,
                 one_more(pending->deliveries));
        } else {
            Change change =
                group_change(reader->group, CHANGE_REDELIVERED, pending, reader->now_ms);
            change.has_no_body = true;
            hand_over(reader, &change, &(Delivery){.id = pending->id, .pending = pending});
        }
    }
    return count;
}

size_t deliver_idle(Reader *reader, int64_t min_idle_ms, size_t most) {
    Group *group = reader->group;
    PendingCursor c = group_claim_order(group);
    if (!c.pending || !is_idle_for_read(c.pending, min_idle_ms, reader->now_ms)) return 0;
    /* Taking one moves it to the back of the claim order, so they are all chosen first. */
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (; c.pending && is_idle_for_read(c.pending, min_idle_ms, reader->now_ms) &&
           chosen->len < most;
         pending_next(&c))
        if (stream_find(group->stream, c.pending->id).node) g_ptr_array_add(chosen, c.pending);
    for (guint i = 0; i < chosen->len; i++) {
        Pending *pending = chosen->pdata[i];
        take(reader, CHANGE_CLAIMED, pending, stream_find(group->stream, pending->id),
             reader->now_ms, one_more(pending->deliveries));
    }
    return chosen->len;
}

const Pending *deliver_next_idle(Group *group) {
    return group_claim_order(group).pending;
}

typedef enum { LEFT_ALONE, CLAIMED, DROPPED } ClaimOutcome;

static ClaimOutcome claim_pending(Reader *reader, const Claim *claim, Pending *pending,
                                  Entry entry) {
    if (!entry.node) {
        Delivery dropped = {.id = pending->id, .dropped_by = pending->owner};
        group_remove_pending(reader->group, pending, CHANGE_DROPPED, reader->now_ms);
        reader->receive(reader, &dropped);
        return DROPPED;
    }
    /* This test is all that keeps two claimers apart. Commands run one at a time, and the first
     * claim resets the idle time (in take), so the second finds the entry fresh. Both win if the
     * second's min-idle-time is 0, or if the first set the time back with IDLE or TIME. */
    if (!is_idle_for_xclaim(pending, claim->min_idle_ms, reader->now_ms)) return LEFT_ALONE;
    int64_t deliveries = claim->just_id ? pending->deliveries : one_more(pending->deliveries);
    take(reader, CHANGE_CLAIMED, pending, entry, claim->delivered_ms,
         claim->deliveries >= 0 ? claim->deliveries : deliveries);
    return CLAIMED;
}

void claim_entry(Reader *reader, const Claim *claim, StreamId id) {
    Entry entry = stream_find(reader->group->stream, id);
    Pending *pending = pending_find(&reader->group->pending, id);
    if (!pending && claim->force && entry.node) {
        pending = store_add_pending(reader->group, id);
        pending->deliveries = 1;
    }
    if (pending) claim_pending(reader, claim, pending, entry);
}

StreamId claim_scan(Reader *reader, const Claim *claim, StreamId start, size_t most) {
    const Group *group = reader->group;
    PendingCursor cursor = pending_seek(&group->pending, start);
    Entry entry = {0};
    for (size_t looks = SCAN_FACTOR * most; cursor.pending && looks > 0 && most > 0; looks--) {
        StreamId id = cursor.pending->id;
        entry = stream_find_after(group->stream, entry, id);
        ClaimOutcome outcome = claim_pending(reader, claim, cursor.pending, entry);
        most -= outcome != LEFT_ALONE;
        if (outcome == DROPPED)
            cursor = pending_seek(&group->pending, id);
        else
            pending_next(&cursor);
    }
    return cursor.pending ? cursor.pending->id : ID_MIN;
}

bool acknowledge_entry(Group *group, StreamId id, int64_t now_ms) {
    Pending *pending = pending_find(&group->pending, id);
    if (pending) group_remove_pending(group, pending, CHANGE_ACKED, now_ms);
    return pending != NULL;
}

static int64_t deliveries_after(const Release *release, int64_t deliveries) {
    if (release->deliveries >= 0) return release->deliveries;
    if (release->mode == RELEASE_SILENT) return MAX(deliveries - 1, 0);
    return release->mode == RELEASE_FATAL ? INT64_MAX : deliveries;
}

bool release_entry(Group *group, const Release *release, StreamId id, int64_t now_ms) {
    Pending *pending = pending_find(&group->pending, id);
    if (!pending && release->force && stream_find(group->stream, id).node)
        pending = store_add_pending(group, id);
    if (!pending) return false;
    Change change = group_change(group, CHANGE_RELEASED, pending, now_ms);
    store_assign_pending(group, pending, NULL, 0);
    change.deliveries = pending->deliveries = deliveries_after(release, pending->deliveries);
    stream_report(group->stream, &change);
    return true;
}
