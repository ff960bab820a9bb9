#include "model/store/groups.h"

#include "model/store/entries.h"
#include "model/store/private.h"
#include "model/store/references.h"

/* Groups and consumers. */

Group *group_find(const Stream *stream, Str name) {
    Group *group = stream->store->recent_group;
    if (group && str_equal(group->name, name)) return group;
    return stream->store->recent_group = g_tree_lookup(stream->groups, &name);
}

Consumer *consumer_find(const Group *group, Str name) {
    return g_tree_lookup(group->consumers, &name);
}

Group *store_add_group(Stream *stream, Str name) {
    GroupStore *store = g_malloc(sizeof *store + name.length);
    *store = (GroupStore){.group = {.name = str_place(store + 1, name),
                                    .stream = stream,
                                    .consumers = g_tree_new_with_data(str_key_compare, NULL),
                                    .pending = {.pool = &store->pool, .order = ORDER_BY_ID},
                                    .store = store},
                          .claim_order = {.pool = &store->pool, .order = ORDER_OF_CLAIM}};
    g_tree_insert(stream->groups, &store->group.name, &store->group);
    return &store->group;
}

Consumer *store_add_consumer(Group *group, Str name) {
    Consumer *consumer = g_malloc(sizeof *consumer + name.length);
    *consumer = (Consumer){.name = str_place(consumer + 1, name),
                           .pending = {.pool = &group->store->pool, .order = ORDER_BY_ID}};
    g_tree_insert(group->consumers, &consumer->name, consumer);
    group->store->name_bytes += name.length;
    return consumer;
}

static void consumer_free(Consumer *consumer) {
    pending_clear(&consumer->pending);
    g_free(consumer);
}

static void group_free(Group *group) {
    GroupStore *store = group->store;
    FOR_EACH (Consumer, consumer, group->consumers) consumer_free(consumer);
    g_tree_unref(group->consumers);
    pending_clear(&group->pending);
    g_clear_pointer(&store->owners, g_tree_unref);
    pending_clear(&store->claim_order);
    g_free(store->pool.items);
    g_free(store);
}

void store_remove_group(Group *group) {
    Stream *stream = group->stream;
    references_forget_group(group);
    stream->store->recent_group = NULL;
    if (stream->store->holders) g_tree_remove(stream->store->holders, &group->name);
    g_tree_remove(stream->groups, &group->name);
    group_free(group);
}

void store_remove_consumer(Group *group, Consumer *consumer) {
    g_assert(consumer->pending.length == 0);
    g_tree_remove(group->consumers, &consumer->name);
    group->store->name_bytes -= consumer->name.length;
    consumer_free(consumer);
}

void groups_free(Stream *stream) {
    FOR_EACH (Group, group, stream->groups) group_free(group);
    g_tree_unref(stream->groups);
    g_clear_pointer(&stream->store->holders, g_tree_unref);
}

/* Pending entries. */

/* `holders`, unless NULL, is a tree that has the group or consumer whose list this is, for as long
 * as the list is not empty. */
static void list_add(PendingList *list, const Pending *pending, GTree *holders, Str *name,
                     void *holder) {
    if (holders && list->length == 0) g_tree_insert(holders, name, holder);
    pending_insert(list, pending);
}

static void list_remove(PendingList *list, const Pending *pending, GTree *holders,
                        const Str *name) {
    size_t length = list->length;
    pending_remove(list, pending);
    g_assert(list->length == length - 1);
    if (holders && list->length == 0) g_tree_remove(holders, name);
}

Pending *store_add_pending(Group *group, StreamId id) {
    GroupStore *store = group->store;
    Pending *pending = pending_pool_take(&store->pool);
    *pending = (Pending){.id = id, .turn = ++store->turns};
    list_add(&group->pending, pending, group->stream->store->holders, &group->name, group);
    if (store->keeps_claim_order) pending_insert(&store->claim_order, pending);
    group->released++;
    return pending;
}

void store_assign_pending(Group *group, Pending *pending, Consumer *owner, int64_t delivered_ms) {
    GroupStore *store = group->store;
    if (store->keeps_claim_order) pending_remove(&store->claim_order, pending);
    Consumer *former = pending->owner;
    if (former != owner) {
        if (former) list_remove(&former->pending, pending, store->owners, &former->name);
        if (owner) list_add(&owner->pending, pending, store->owners, &owner->name, owner);
        group->released += (size_t)!owner - (size_t)!former;
    }
    if (delivered_ms < pending->delivered_ms) {
        pending_backdate(&group->pending, pending);
        if (owner) pending_backdate(&owner->pending, pending);
    }
    pending->owner = owner;
    pending->delivered_ms = delivered_ms;
    pending->turn = ++store->turns;
    if (store->keeps_claim_order) pending_insert(&store->claim_order, pending);
}

void store_remove_pending(Group *group, Pending *pending) {
    GroupStore *store = group->store;
    references_forget_pending(group->stream, pending->id);
    if (pending->owner)
        list_remove(&pending->owner->pending, pending, store->owners, &pending->owner->name);
    else
        group->released--;
    if (store->keeps_claim_order) pending_remove(&store->claim_order, pending);
    list_remove(&group->pending, pending, group->stream->store->holders, &group->name);
    pending_pool_give_back(&store->pool, pending);
}

/* Indexes that are built when first asked for, and kept from then on. */

GTree *group_owners(const Group *group) {
    GroupStore *store = group->store;
    if (store->owners) return store->owners;
    store->owners = g_tree_new_with_data(str_key_compare, NULL);
    FOR_EACH (Consumer, consumer, group->consumers)
        if (consumer->pending.length) g_tree_insert(store->owners, &consumer->name, consumer);
    return store->owners;
}

GTree *stream_groups_with_pending(const Stream *stream) {
    StreamStore *store = stream->store;
    if (store->holders) return store->holders;
    store->holders = g_tree_new_with_data(str_key_compare, NULL);
    FOR_EACH (Group, group, stream->groups)
        if (group->pending.length) g_tree_insert(store->holders, &group->name, group);
    return store->holders;
}

PendingCursor group_claim_order(const Group *group) {
    PendingList *order = &group->store->claim_order;
    if (!group->store->keeps_claim_order)
        for (PendingCursor c = pending_first(&group->pending); c.pending; pending_next(&c))
            pending_insert(order, c.pending);
    group->store->keeps_claim_order = true;

    /* Those at the front whose entry is gone leave the order, lest every read pass them again; but
     * not one whose ID is yet to be added, as after XSETID. */
    PendingCursor c = pending_first(order);
    while (c.pending && !stream_find(group->stream, c.pending->id).node) {
        if (id_compare(c.pending->id, group->stream->last_id) > 0) {
            pending_next(&c);
            continue;
        }
        pending_remove(order, c.pending);
        c = pending_first(order);
    }
    return c;
}

void groups_forget_claim_orders(Stream *stream) {
    FOR_EACH (Group, group, stream->groups) {
        pending_clear(&group->store->claim_order);
        group->store->keeps_claim_order = false;
    }
}

/* Snapshots. */

static void group_copy(Stream *stream, const Group *original) {
    Group *group = store_add_group(stream, original->name);
    group->position = original->position;
    group->entries_read = original->entries_read;
    FOR_EACH (Consumer, consumer, original->consumers) {
        Consumer *copy = store_add_consumer(group, consumer->name);
        copy->seen_ms = consumer->seen_ms;
        copy->active_ms = consumer->active_ms;
    }
    /* As when Redis loads a snapshot, entries delivered at the same time are now in ID order. */
    for (PendingCursor c = pending_first(&original->pending); c.pending; pending_next(&c)) {
        const Consumer *owner = c.pending->owner;
        Pending *pending = store_add_pending(group, c.pending->id);
        pending->deliveries = c.pending->deliveries;
        store_assign_pending(group, pending, owner ? consumer_find(group, owner->name) : NULL,
                             c.pending->delivered_ms);
        if (!owner) pending->turn = c.pending->turn;
    }
    group->store->turns = MAX(group->store->turns, original->store->turns);
}

void groups_copy(Stream *copy, const Stream *original) {
    FOR_EACH (Group, group, original->groups) group_copy(copy, group);
}
