#include "model/rollback.h"

#include "model/group.h"

/* One stream as it is, and as it was. Either may be NULL. */
typedef struct {
    Str key;
    const Stream *present, *earlier;
    ChangeListener listener;
} Versions;

static void report(const Versions *versions, Change change) {
    change.key = versions->key;
    change.idle_ms = -1;
    versions->listener.hear(versions->listener.context, &change);
}

static bool has_entry(const Stream *stream, StreamId id) {
    return stream && stream_find(stream, id).node;
}

static void report_missing(const Versions *versions, const Stream *from, const Stream *in,
                           ChangeKind kind) {
    if (!from) return;
    for (Entry entry = stream_seek(from, ID_MIN); entry.node; entry_next(&entry))
        if (!has_entry(in, entry.id)) report(versions, (Change){.kind = kind, .id = entry.id});
}

static Str owner_of(const Pending *pending) {
    return pending && pending->owner ? pending->owner->name : (Str){0};
}

/* The group's position goes back, so it will hand these out as if for the first time. */
static void report_undelivered(const Versions *versions, const Group *present,
                               const Group *earlier) {
    for (Entry entry = stream_seek_after(versions->earlier, earlier->position);
         entry.node && id_compare(entry.id, present->position) <= 0; entry_next(&entry))
        report(versions, (Change){.kind = CHANGE_UNDELIVERED,
                                  .id = entry.id,
                                  .group = earlier->name,
                                  .previous = owner_of(pending_find(&present->pending, entry.id))});
}

static void report_pending(const Versions *versions, const Group *present, const Group *earlier) {
    for (PendingCursor at = pending_first(&earlier->pending); at.pending; pending_next(&at)) {
        const Pending *now = present ? pending_find(&present->pending, at.pending->id) : NULL;
        if (now && str_equal(owner_of(now), owner_of(at.pending))) continue;
        report(versions, (Change){.kind = now ? CHANGE_UNCLAIMED : CHANGE_UNACKED,
                                  .id = at.pending->id,
                                  .group = earlier->name,
                                  .consumer = owner_of(at.pending),
                                  .previous = owner_of(now),
                                  .deliveries = at.pending->deliveries});
    }
}

static void report_stream(const Versions *versions) {
    report_missing(versions, versions->present, versions->earlier, CHANGE_LOST);
    report_missing(versions, versions->earlier, versions->present, CHANGE_RESTORED);
    if (!versions->earlier) return;
    FOR_EACH (Group, earlier, versions->earlier->groups) {
        const Group *present =
            versions->present ? group_find(versions->present, earlier->name) : NULL;
        if (present) report_undelivered(versions, present, earlier);
        report_pending(versions, present, earlier);
    }
}

static const Stream *living_stream(Keyspace *keyspace, Str key, int64_t now_ms) {
    const Value *value = keyspace_find(keyspace, key);
    if (!value || (value->expires && value->expires_ms < now_ms)) return NULL;
    return value->type == TYPE_STREAM ? value->stream : NULL;
}

void rollback_report(Keyspace *present, Keyspace *earlier, int64_t now_ms,
                     ChangeListener listener) {
    g_autoptr(GPtrArray) values = keyspace_list(present);
    g_autoptr(GPtrArray) former = keyspace_list(earlier);
    for (guint i = 0; i < former->len; i++)
        if (!keyspace_find(present, ((const Value *)former->pdata[i])->key))
            g_ptr_array_add(values, former->pdata[i]);
    for (guint i = 0; i < values->len; i++) {
        Str key = ((const Value *)values->pdata[i])->key;
        report_stream(&(Versions){key, living_stream(present, key, now_ms),
                                  living_stream(earlier, key, now_ms), listener});
    }
}
