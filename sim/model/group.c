#include "model/group.h"

Group *group_find(const Stream *stream, Str name) {
    Group *group = stream->recent_group;
    if (group && str_equal(group->name, name)) return group;
    if ((group = g_tree_lookup(stream->groups, &name))) group->stream->recent_group = group;
    return group;
}

Group *group_create(Stream *stream, Str name, StreamId position, int64_t entries_read) {
    Group *group = g_malloc(sizeof *group + name.length);
    *group = (Group){.name = str_place(group + 1, name),
                     .stream = stream,
                     .position = position,
                     .consumers = g_tree_new_with_data(str_key_compare, NULL),
                     .pending = {.pool = &group->pool, .order = ORDER_BY_ID},
                     .claim_order = {.pool = &group->pool, .order = ORDER_OF_CLAIM}};
    group_set_position(group, position, entries_read);
    g_tree_insert(stream->groups, &group->name, group);
    return group;
}

void group_copy(Stream *stream, const Group *original) {
    Group *group = group_create(stream, original->name, original->position, UNKNOWN);
    group->entries_read = original->entries_read;
    FOR_EACH (Consumer, consumer, original->consumers)
        consumer_create(group, consumer->name, consumer->seen_ms)->active_ms = consumer->active_ms;
    /* As when Redis loads a snapshot, entries delivered at the same time are now in ID order. */
    for (PendingCursor c = pending_first(&original->pending); c.pending; pending_next(&c)) {
        const Consumer *owner = c.pending->owner;
        Pending *pending = group_add_pending(group, c.pending->id);
        pending->deliveries = c.pending->deliveries;
        group_assign(group, pending, owner ? consumer_find(group, owner->name) : NULL,
                     c.pending->delivered_ms);
        if (!owner) pending->turn = c.pending->turn;
    }
    group->turns = MAX(group->turns, original->turns);
}

static void consumer_free(Consumer *consumer) {
    pending_clear(&consumer->pending);
    g_free(consumer);
}

void group_free(Group *group) {
    FOR_EACH (Consumer, consumer, group->consumers) consumer_free(consumer);
    g_tree_unref(group->consumers);
    g_clear_pointer(&group->owners, g_tree_unref);
    pending_clear(&group->pending);
    pending_clear(&group->claim_order);
    g_free(group->pool.items);
    g_free(group);
}

void group_destroy(Group *group) {
    Stream *stream = group->stream;
    stream->recent_group = NULL;
    stream->last_user = stream->last_laggard = NULL;
    group_raise_position(group, ID_MAX);
    for (PendingCursor c = pending_first(&group->pending); c.pending; pending_next(&c))
        stream_unspare(stream, c.pending->id, c.pending->id);
    if (stream->holders) g_tree_remove(stream->holders, &group->name);
    g_tree_remove(stream->groups, &group->name);
    group_free(group);
}

size_t group_bytes(const Group *group) {
    size_t places = 2 * group->pending.length + group->claim_order.length;
    size_t bytes = sizeof *group + group->name.length + group->pending.length * sizeof(Pending) +
                   places * sizeof(uint32_t);
    FOR_EACH (Consumer, consumer, group->consumers)
        bytes += sizeof *consumer + consumer->name.length;
    return bytes;
}

/* The position and the lag. A stream counts the entries ever added and a group those it has read;
 * the lag is the difference, for as long as no deletion lies between them. */

void group_set_position(Group *group, StreamId position, int64_t entries_read) {
    group_raise_position(group, position);
    group->position = position;
    group->entries_read = entries_read == UNKNOWN
                              ? UNKNOWN
                              : (int64_t)MIN((uint64_t)entries_read, group->stream->entries_added);
}

bool group_raise_position(Group *group, StreamId position) {
    if (id_compare(position, group->position) <= 0) return false;
    stream_unspare(group->stream, group->position, position);
    group->position = position;
    return true;
}

static bool has_hole_ahead(const Group *group) {
    const Stream *stream = group->stream;
    return stream->length > 0 && !id_equal(stream->max_deleted_id, ID_MIN) &&
           id_compare(stream->max_deleted_id, group->position) >= 0;
}

/* How many entries had been added up to this ID. Only the two ends of the stream tell. */
static int64_t estimate_entries_read(const Stream *stream, StreamId id) {
    int64_t added = (int64_t)stream->entries_added;
    int to_last = id_compare(id, stream->last_id), to_first = id_compare(id, stream->first_id);
    if (added == 0) return 0;
    if (stream->length == 0 && to_last <= 0) return added;
    if (!id_equal(id, ID_MIN) && id_compare(id, stream->max_deleted_id) < 0) return UNKNOWN;
    if (to_last >= 0) return to_last == 0 ? added : UNKNOWN;
    if (to_first > 0 || id_compare(stream->max_deleted_id, stream->first_id) >= 0) return UNKNOWN;
    return (int64_t)(stream->entries_added - stream->length + (to_first == 0));
}

void group_advance(Group *group, StreamId id) {
    const Stream *stream = group->stream;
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
        *lag = (int64_t)stream->length;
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

Consumer *consumer_find(const Group *group, Str name) {
    return g_tree_lookup(group->consumers, &name);
}

Consumer *consumer_create(Group *group, Str name, int64_t now_ms) {
    Consumer *consumer = g_malloc(sizeof *consumer + name.length);
    *consumer = (Consumer){.name = str_place(consumer + 1, name),
                           .seen_ms = now_ms,
                           .active_ms = -1,
                           .pending = {.pool = &group->pool, .order = ORDER_BY_ID}};
    g_tree_insert(group->consumers, &consumer->name, consumer);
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
    g_tree_remove(group->consumers, &consumer->name);
    consumer_free(consumer);
}

/* The pending list. These keep its orders in step. */

/* `holders`, unless NULL, has the list's holder for as long as the list is not empty. */
static void hold(PendingList *list, const Pending *pending, GTree *holders, Str *name,
                 void *holder) {
    if (holders && list->length == 0) g_tree_insert(holders, name, holder);
    pending_insert(list, pending);
}

static void let_go(PendingList *list, const Pending *pending, GTree *holders, const Str *name) {
    size_t length = list->length;
    pending_remove(list, pending);
    g_assert(list->length == length - 1);
    if (holders && list->length == 0) g_tree_remove(holders, name);
}

Pending *group_add_pending(Group *group, StreamId id) {
    Pending *pending = pending_pool_take(&group->pool);
    *pending = (Pending){.id = id, .turn = ++group->turns};
    hold(&group->pending, pending, group->stream->holders, &group->name, group);
    if (group->keeps_claim_order) pending_insert(&group->claim_order, pending);
    group->released++;
    return pending;
}

void group_assign(Group *group, Pending *pending, Consumer *owner, int64_t delivered_ms) {
    if (group->keeps_claim_order) pending_remove(&group->claim_order, pending);
    Consumer *former = pending->owner;
    if (former != owner) {
        if (former) let_go(&former->pending, pending, group->owners, &former->name);
        if (owner) hold(&owner->pending, pending, group->owners, &owner->name, owner);
        group->released += (size_t)!owner - (size_t)!former;
    }
    if (delivered_ms < pending->delivered_ms) {
        pending_backdate(&group->pending, pending);
        if (owner) pending_backdate(&owner->pending, pending);
    }
    pending->owner = owner;
    pending->delivered_ms = delivered_ms;
    pending->turn = ++group->turns;
    if (group->keeps_claim_order) pending_insert(&group->claim_order, pending);
}

void group_remove_pending(Group *group, Pending *pending, ChangeKind kind, int64_t now_ms) {
    Change change = group_change(group, kind, pending, now_ms);
    if (pending->owner)
        let_go(&pending->owner->pending, pending, group->owners, &pending->owner->name);
    else
        group->released--;
    if (group->keeps_claim_order) pending_remove(&group->claim_order, pending);
    let_go(&group->pending, pending, group->stream->holders, &group->name);
    pending_pool_give_back(&group->pool, pending);
    stream_unspare(group->stream, change.id, change.id);
    stream_report(group->stream, &change);
}

/* Those among `all` whose pending list, which lies at this offset in each, is not empty. */
static GTree *find_holders(GTree **holders, GTree *all, size_t list_offset) {
    if (*holders) return *holders;
    *holders = g_tree_new_with_data(str_key_compare, NULL);
    for (GTreeNode *at = g_tree_node_first(all); at; at = g_tree_node_next(at))
        if (G_STRUCT_MEMBER(PendingList, g_tree_node_value(at), list_offset).length)
            g_tree_insert(*holders, g_tree_node_key(at), g_tree_node_value(at));
    return *holders;
}

GTree *group_owners(Group *group) {
    return find_holders(&group->owners, group->consumers, offsetof(Consumer, pending));
}

GTree *stream_holders(Stream *stream) {
    return find_holders(&stream->holders, stream->groups, offsetof(Group, pending));
}

PendingList *group_claim_order(Group *group) {
    if (!group->keeps_claim_order)
        for (PendingCursor c = pending_first(&group->pending); c.pending; pending_next(&c))
            pending_insert(&group->claim_order, c.pending);
    group->keeps_claim_order = true;
    return &group->claim_order;
}

void group_forget_claim_order(Group *group) {
    pending_clear(&group->claim_order);
    group->keeps_claim_order = false;
}
