#include "command/line.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Where it stands on each of its keys. The sum may wrap round; a place does not. */
static uint64_t place_of(const Waiter *waiter) {
    return waiter->offset + waiter->cohort->shift;
}

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return ORDER(((const Cohort *)a)->rank, ((const Cohort *)b)->rank);
}

void line_free(gpointer data) {
    g_tree_unref(((Line *)data)->cohorts);
    g_free(data);
}

Line *line_for(Waiters *waiters, Str key) {
    Line *line = g_hash_table_lookup(waiters->lines, &key);
    if (line) return line;
    line = g_malloc(sizeof *line + key.length);
    *line = (Line){
        .key = str_place(line + 1, key), .cohorts = g_tree_new(compare_ranks), .alarm_ms = NEVER};
    g_hash_table_insert(waiters->lines, &line->key, line);
    return line;
}

void line_drop_if_unused(Waiters *waiters, Line *line) {
    if (g_tree_nnodes(line->cohorts) == 0 && line->alarm_ms == NEVER && !line->ready_link.data &&
        line != waiters->line)
        g_hash_table_remove(waiters->lines, &line->key);
}

/* Cohorts. */

static Str sign(GString *text, const Call *call, const Wait *wait) {
    text->len = 0;
    buffer_add(text, &call->command, sizeof call->command);
    buffer_add(text, &wait->key_count, sizeof wait->key_count);
    for (size_t i = 0; i < wait->key_count; i++) reply_bulk(text, wait->keys[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(wait->wish); i++)
        buffer_add(text, wait->wish[i].data, wait->wish[i].length);
    return str_of_buffer(text);
}

static Cohort *cohort_for(Waiters *waiters, const Call *call, const Wait *wait, uint64_t place) {
    Str signature = sign(waiters->signature, call, wait);
    Cohort *cohort = g_hash_table_lookup(waiters->cohorts, &signature);
    if (cohort) return cohort;
    cohort = g_malloc(sizeof *cohort + wait->key_count * sizeof(Line *) + signature.length);
    *cohort = (Cohort){.rank = place,
                       .type = wait->type,
                       .needs_key = wait->needs_key,
                       .spared = wait->spared,
                       .era = waiters->era};
    cohort->signature = str_place(cohort->lines + wait->key_count, signature);
    for (size_t i = 0; i < wait->key_count; i++) {
        Line *line = line_for(waiters, wait->keys[i]);
        if (g_tree_lookup(line->cohorts, cohort)) continue; /* the key was named twice */
        g_tree_insert(line->cohorts, cohort, cohort);
        line->needing_key += cohort->needs_key;
        cohort->lines[cohort->line_count++] = line;
    }
    g_hash_table_insert(waiters->cohorts, &cohort->signature, cohort);
    return cohort;
}

static void rerank(Cohort *cohort) {
    uint64_t rank = place_of(cohort->members.head->data);
    if (rank == cohort->rank) return;
    bool is_alone = cohort->line_count == 1 && g_tree_nnodes(cohort->lines[0]->cohorts) == 1;
    size_t moves = is_alone ? 0 : cohort->line_count;
    for (size_t i = 0; i < moves; i++) g_tree_remove(cohort->lines[i]->cohorts, cohort);
    cohort->rank = rank;
    for (size_t i = 0; i < moves; i++) g_tree_insert(cohort->lines[i]->cohorts, cohort, cohort);
}

void line_join(Waiters *waiters, Waiter *waiter, const Call *call, const Wait *wait) {
    uint64_t place = ++waiters->last_place;
    Cohort *cohort = waiter->cohort = cohort_for(waiters, call, wait, place);
    waiter->offset = place - cohort->shift;
    waiter->link.data = waiter;
    g_queue_push_tail_link(&cohort->members, &waiter->link);
}

static void disband(Waiters *waiters, Cohort *cohort) {
    for (size_t i = 0; i < cohort->line_count; i++) {
        Line *line = cohort->lines[i];
        g_tree_remove(line->cohorts, cohort);
        line->needing_key -= cohort->needs_key;
        line_drop_if_unused(waiters, line);
    }
    g_hash_table_remove(waiters->cohorts, &cohort->signature);
}

void line_leave(Waiters *waiters, Waiter *waiter) {
    Cohort *cohort = waiter->cohort;
    g_queue_unlink(&cohort->members, &waiter->link);
    if (cohort->members.length)
        rerank(cohort);
    else
        disband(waiters, cohort);
}

/* Losing one's place. */

static gint compare_places(gconstpointer a, gconstpointer b) {
    return ORDER(place_of(*(Waiter *const *)a), place_of(*(Waiter *const *)b));
}

static void gather_members(G_GNUC_UNUSED gpointer signature, gpointer cohort, gpointer all) {
    for (GList *link = ((Cohort *)cohort)->members.head; link; link = link->next)
        g_ptr_array_add(all, link->data);
}

/* Closes the gaps between places. No order changes, so no line needs sorting. */
static void renumber(Waiters *waiters) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_hash_table_foreach(waiters->cohorts, gather_members, all);
    g_ptr_array_sort(all, compare_places);
    for (guint i = 0; i < all->len; i++) {
        Waiter *waiter = all->pdata[i];
        waiter->offset = i + 1 - waiter->cohort->shift;
        if (!waiter->link.prev) waiter->cohort->rank = i + 1;
    }
    waiters->last_place = all->len;
}

/* A waiter that got nothing blocks anew. On this key all do, so their order stands; on its other
 * keys it now comes after those who were not tried. So all who were tried move back equally far,
 * which can double the last place. */
void line_send_to_back(Waiters *waiters, const Line *line, ValueType type) {
    if (waiters->last_place > UINT64_MAX / 4) renumber(waiters);
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(line->cohorts); at; at = g_tree_node_next(at)) {
        Cohort *cohort = g_tree_node_value(at);
        if (cohort->type == type) g_ptr_array_add(tried, cohort);
    }
    uint64_t distance = tried->len ? waiters->last_place + 1 - ((Cohort *)*tried->pdata)->rank : 0;
    for (guint i = 0; i < tried->len; i++) {
        Cohort *cohort = tried->pdata[i];
        cohort->shift += distance;
        waiters->last_place = MAX(waiters->last_place, place_of(cohort->members.tail->data));
        rerank(cohort);
    }
}
