#include "command/waiting/line.h"

#include "command/waiting/skipped.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Where it stands on each of its keys. The sum may wrap round; a place does not. */
static uint64_t place_of(const Waiter *waiter) {
    return waiter->offset + waiter->batch->shift;
}

static gint compare_first_places(gconstpointer a, gconstpointer b) {
    return ORDER(((const Batch *)a)->first_place, ((const Batch *)b)->first_place);
}

static void line_free(gpointer data) {
    g_tree_unref(((Line *)data)->batches);
    g_free(data);
}

void lines_init(Waiters *waiters) {
    waiters->lines = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, line_free);
    waiters->batches = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, g_free);
    waiters->signature = g_string_new(NULL);
}

void lines_clear(Waiters *waiters) {
    g_hash_table_unref(waiters->lines);
    g_hash_table_unref(waiters->batches);
    g_string_free(waiters->signature, TRUE);
}

Line *line_find(const Waiters *waiters, Str key) {
    return g_hash_table_lookup(waiters->lines, &key);
}

Line *line_for(Waiters *waiters, Str key) {
    Line *line = line_find(waiters, key);
    if (line) return line;
    line = g_malloc(sizeof *line + key.length);
    *line = (Line){.key = str_place(line + 1, key),
                   .batches = g_tree_new(compare_first_places),
                   .alarm_ms = NEVER};
    g_hash_table_insert(waiters->lines, &line->key, line);
    return line;
}

void line_drop_if_unused(Waiters *waiters, Line *line) {
    if (g_tree_nnodes(line->batches) == 0 && line->alarm_ms == NEVER && !line->ready_link.data &&
        line != waiters->line)
        g_hash_table_remove(waiters->lines, &line->key);
}

/* Batches. */

static Str write_signature(GString *text, const Call *call, const Wait *wait) {
    text->len = 0;
    buffer_add(text, &call->command, sizeof call->command);
    buffer_add(text, &wait->key_count, sizeof wait->key_count);
    for (size_t i = 0; i < wait->key_count; i++) reply_bulk(text, wait->keys[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(wait->request); i++)
        buffer_add(text, wait->request[i].data, wait->request[i].length);
    return str_of_buffer(text);
}

static Batch *batch_for(Waiters *waiters, const Call *call, const Wait *wait, uint64_t place) {
    Str signature = write_signature(waiters->signature, call, wait);
    Batch *batch = g_hash_table_lookup(waiters->batches, &signature);
    if (batch) return batch;
    batch = g_malloc(sizeof *batch + wait->key_count * sizeof(Line *) + signature.length);
    *batch = (Batch){.first_place = place,
                     .type = wait->type,
                     .needs_key = wait->needs_key,
                     .try_in_vain = wait->try_in_vain,
                     .consumers_version = waiters->consumers_version};
    batch->signature = str_place(batch->lines + wait->key_count, signature);
    for (size_t i = 0; i < wait->key_count; i++) {
        Line *line = line_for(waiters, wait->keys[i]);
        if (g_tree_lookup(line->batches, batch)) continue; /* the key was named twice */
        g_tree_insert(line->batches, batch, batch);
        line->needing_key += batch->needs_key;
        batch->lines[batch->line_count++] = line;
    }
    g_hash_table_insert(waiters->batches, &batch->signature, batch);
    return batch;
}

static void follow_first_member(Batch *batch) {
    uint64_t place = place_of(batch->members.head->data);
    if (place == batch->first_place) return;
    bool is_alone = batch->line_count == 1 && g_tree_nnodes(batch->lines[0]->batches) == 1;
    size_t moves = is_alone ? 0 : batch->line_count;
    for (size_t i = 0; i < moves; i++) g_tree_remove(batch->lines[i]->batches, batch);
    batch->first_place = place;
    for (size_t i = 0; i < moves; i++) g_tree_insert(batch->lines[i]->batches, batch, batch);
}

void line_join(Waiters *waiters, Waiter *waiter, const Call *call, const Wait *wait) {
    uint64_t place = ++waiters->last_place;
    Batch *batch = waiter->batch = batch_for(waiters, call, wait, place);
    waiter->offset = place - batch->shift;
    waiter->link.data = waiter;
    g_queue_push_tail_link(&batch->members, &waiter->link);
}

static void batch_remove(Waiters *waiters, Batch *batch) {
    g_assert(!batch->skipped_link.data);
    for (size_t i = 0; i < batch->line_count; i++) {
        Line *line = batch->lines[i];
        g_tree_remove(line->batches, batch);
        line->needing_key -= batch->needs_key;
        line_drop_if_unused(waiters, line);
    }
    g_hash_table_remove(waiters->batches, &batch->signature);
}

void line_leave(Waiters *waiters, Waiter *waiter) {
    Batch *batch = waiter->batch;
    skipped_before_leaving(waiters, waiter);
    g_queue_unlink(&batch->members, &waiter->link);
    if (batch->members.length)
        follow_first_member(batch);
    else
        batch_remove(waiters, batch);
}

/* Losing one's place. */

static gint compare_places(gconstpointer a, gconstpointer b) {
    return ORDER(place_of(*(Waiter *const *)a), place_of(*(Waiter *const *)b));
}

static void gather_members(G_GNUC_UNUSED gpointer signature, gpointer batch, gpointer all) {
    for (GList *link = ((Batch *)batch)->members.head; link; link = link->next)
        g_ptr_array_add(all, link->data);
}

/* Closes the gaps between places. No order changes, so no line needs sorting. */
static void renumber(Waiters *waiters) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_hash_table_foreach(waiters->batches, gather_members, all);
    g_ptr_array_sort(all, compare_places);
    for (guint i = 0; i < all->len; i++) {
        Waiter *waiter = all->pdata[i];
        waiter->offset = i + 1 - waiter->batch->shift;
        if (!waiter->link.prev) waiter->batch->first_place = i + 1;
    }
    waiters->last_place = all->len;
}

/* A waiter that got nothing blocks anew. On this key all do, so their order stands; on its other
 * keys it now comes after those who were not tried. So all who were tried move back equally far,
 * which can double the last place. */
static void send_to_back(Waiters *waiters, const Line *line, ValueType type) {
    if (waiters->last_place > UINT64_MAX / 4) renumber(waiters);
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(line->batches); at; at = g_tree_node_next(at)) {
        Batch *batch = g_tree_node_value(at);
        if (batch->type == type) g_ptr_array_add(tried, batch);
    }
    uint64_t distance =
        tried->len ? waiters->last_place + 1 - ((Batch *)*tried->pdata)->first_place : 0;
    for (guint i = 0; i < tried->len; i++) {
        Batch *batch = tried->pdata[i];
        batch->shift += distance;
        waiters->last_place = MAX(waiters->last_place, place_of(batch->members.tail->data));
        follow_first_member(batch);
    }
}

/* Going down a line. */

void line_begin(Waiters *waiters, Line *line) {
    g_assert(!waiters->line);
    waiters->line = line;
    waiters->tried_place = 0;
    waiters->reorders = false;
}

Waiter *line_next(Waiters *waiters, const Value *value) {
    const Line *line = waiters->line;
    if (!value && !line->needing_key) return NULL;
    for (GTreeNode *at =
             g_tree_upper_bound(line->batches, &(Batch){.first_place = waiters->tried_place});
         at; at = g_tree_node_next(at)) {
        const Batch *batch = g_tree_node_value(at);
        waiters->tried_place = batch->first_place;
        if (batch->needs_key || (value && value->type == batch->type))
            return batch->members.head->data;
    }
    return NULL;
}

void line_keep(Waiters *waiters, const Waiter *waiter) {
    Batch *batch = waiter->batch;
    for (size_t i = 0; i < batch->line_count; i++)
        waiters->reorders |=
            batch->lines[i] != waiters->line && g_tree_nnodes(batch->lines[i]->batches) > 1;
    skipped_note(waiter->client->server, batch);
}

void line_end(Waiters *waiters, const Value *value) {
    Line *line = g_steal_pointer(&waiters->line);
    if (waiters->reorders && value) send_to_back(waiters, line, value->type);
    line_drop_if_unused(waiters, line);
}
