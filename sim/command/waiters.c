/* Redis tries every waiter on a key each time the key changes. With ten thousand idle workers in a
 * group that is ten thousand tries for each entry, all but the first in vain. So waiters that want
 * the same thing stand together in a cohort, and once its first gets nothing the rest are spared.
 *
 * Likewise a CLAIM reader with nothing pending sets its alarm again and again, for ever. Such a
 * line dozes: its alarm is no deadline, and as time passes only the last of its tries is made. No
 * reply can tell the difference. */
#include "command/waiters.h"

#include "base/heap.h"
#include "base/words.h"

/* The waiters on one key. */
typedef struct {
    HeapPlace alarm_place;
    Str key;
    GTree *cohorts;     /* by rank */
    size_t needing_key; /* how many of them have `needs_key` */
    int64_t alarm_ms;
    int64_t period_ms; /* between its alarms while it dozes; otherwise 0 */
    GList ready_link;  /* has data while the key is in the ready queue */
} Line;

typedef struct {
    Str signature;
    GQueue members; /* in order of place */
    uint64_t rank;  /* its first member's place */
    ValueType type;
    bool needs_key;

    void (*spared)(Call *call);
    int64_t spared_ms;
    uint64_t spared_serial; /* those who blocked later were not spared */
    GList owed_link;        /* has data while `spared` is still to be called */

    size_t line_count;
    Line *lines[];
} Cohort;

struct Waiter {
    HeapPlace timeout_place;
    Client *client;
    const Command *command;
    const Str *words; /* they follow the waiter, in its block */
    size_t count;
    Cohort *cohort;
    GList link;
    uint64_t serial, place; /* both rise with time, but a place can be lost */
    int64_t due_ms;
    bool blocked_again;
};

struct Waiters {
    GHashTable *lines, *cohorts; /* by key; by signature */
    Heap timeouts, alarms;       /* of Waiter; of Line */
    Heap dozing;                 /* as `alarms` */
    GQueue ready, owed;          /* of Line; of Cohort */
    GString *signature;
    uint64_t serials;

    /* The line that is being tried, and how far that has got. */
    Line *line;
    uint64_t tried_rank;
    bool reorders, may_doze;
};

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static gint compare_ranks(gconstpointer a, gconstpointer b) {
    return ORDER(((const Cohort *)a)->rank, ((const Cohort *)b)->rank);
}

static bool times_out_first(const void *first, const void *second) {
    const Waiter *a = first, *b = second;
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : a->serial < b->serial;
}

static bool rings_first(const void *first, const void *second) {
    const Line *a = first, *b = second;
    return a->alarm_ms != b->alarm_ms ? a->alarm_ms < b->alarm_ms : str_compare(a->key, b->key) < 0;
}

static void line_free(gpointer data) {
    g_tree_unref(((Line *)data)->cohorts);
    g_free(data);
}

static Waiters *waiters_of(Server *server) {
    if (server->waiters) return server->waiters;
    server->waiters = g_new(Waiters, 1);
    *server->waiters =
        (Waiters){.lines = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, line_free),
                  .cohorts = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, g_free),
                  .timeouts = {.is_before = times_out_first},
                  .alarms = {.is_before = rings_first},
                  .dozing = {.is_before = rings_first},
                  .signature = g_string_new(NULL)};
    return server->waiters;
}

void waiters_free(Waiters *waiters) {
    g_hash_table_unref(waiters->lines);
    g_hash_table_unref(waiters->cohorts);
    heap_clear(&waiters->timeouts);
    heap_clear(&waiters->alarms);
    heap_clear(&waiters->dozing);
    g_string_free(waiters->signature, TRUE);
    g_free(waiters);
}

/* Lines. */

static Line *line_for(Waiters *waiters, Str key) {
    Line *line = g_hash_table_lookup(waiters->lines, &key);
    if (line) return line;
    line = g_malloc(sizeof *line + key.length);
    *line = (Line){
        .key = str_place(line + 1, key), .cohorts = g_tree_new(compare_ranks), .alarm_ms = NEVER};
    g_hash_table_insert(waiters->lines, &line->key, line);
    return line;
}

static void drop_if_unused(Waiters *waiters, Line *line) {
    if (g_tree_nnodes(line->cohorts) == 0 && line->alarm_ms == NEVER && !line->ready_link.data &&
        line != waiters->line)
        g_hash_table_remove(waiters->lines, &line->key);
}

static void make_ready(Waiters *waiters, Line *line) {
    if (line->ready_link.data) return;
    line->ready_link.data = line;
    g_queue_push_tail_link(&waiters->ready, &line->ready_link);
}

static void move_alarm(Waiters *waiters, Line *line, int64_t alarm_ms, int64_t period_ms) {
    if (line->alarm_ms != NEVER)
        heap_remove(line->period_ms ? &waiters->dozing : &waiters->alarms, line);
    line->alarm_ms = alarm_ms;
    line->period_ms = period_ms;
    if (alarm_ms != NEVER) heap_add(period_ms ? &waiters->dozing : &waiters->alarms, line);
}

void waiters_stir(Waiters *waiters) {
    waiters->may_doze = false;
    for (Line *line; (line = heap_first(&waiters->dozing));)
        move_alarm(waiters, line, line->alarm_ms, 0);
}

void waiters_signal(Server *server, Str key) {
    Line *line = server->blocked_clients ? g_hash_table_lookup(server->waiters->lines, &key) : NULL;
    if (!line) return;
    waiters_stir(server->waiters);
    make_ready(server->waiters, line);
}

void waiters_set_alarm(Server *server, Str key, int64_t at_ms, bool in_vain) {
    if (at_ms >= NEVER - 1) return;
    Waiters *waiters = server->waiters;
    Line *line = line_for(waiters, key);
    waiters->may_doze &= in_vain;
    if (at_ms + 1 < line->alarm_ms) move_alarm(waiters, line, at_ms + 1, 0);
}

void waiters_cancel_alarm(Server *server, Str key) {
    Waiters *waiters = server->waiters;
    Line *line = waiters ? g_hash_table_lookup(waiters->lines, &key) : NULL;
    if (!line) return;
    move_alarm(waiters, line, NEVER, 0);
    drop_if_unused(waiters, line);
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
    *cohort = (Cohort){
        .rank = place, .type = wait->type, .needs_key = wait->needs_key, .spared = wait->spared};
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
    uint64_t rank = ((Waiter *)cohort->members.head->data)->place;
    if (rank == cohort->rank) return;
    bool is_alone = cohort->line_count == 1 && g_tree_nnodes(cohort->lines[0]->cohorts) == 1;
    size_t moves = is_alone ? 0 : cohort->line_count;
    for (size_t i = 0; i < moves; i++) g_tree_remove(cohort->lines[i]->cohorts, cohort);
    cohort->rank = rank;
    for (size_t i = 0; i < moves; i++) g_tree_insert(cohort->lines[i]->cohorts, cohort, cohort);
}

static void clear_debt(Waiters *waiters, Cohort *cohort) {
    if (g_steal_pointer(&cohort->owed_link.data))
        g_queue_unlink(&waiters->owed, &cohort->owed_link);
}

static void disband(Waiters *waiters, Cohort *cohort) {
    for (size_t i = 0; i < cohort->line_count; i++) {
        Line *line = cohort->lines[i];
        g_tree_remove(line->cohorts, cohort);
        line->needing_key -= cohort->needs_key;
        drop_if_unused(waiters, line);
    }
    clear_debt(waiters, cohort);
    g_hash_table_remove(waiters->cohorts, &cohort->signature);
}

static void pay_debt(const Waiter *waiter) {
    const Cohort *cohort = waiter->cohort;
    if (!cohort->owed_link.data || waiter->serial > cohort->spared_serial) return;
    Client *client = waiter->client;
    Call call = {client->server, client,        waiter->command,
                 waiter->words,  waiter->count, .now_ms = cohort->spared_ms};
    cohort->spared(&call);
}

void waiters_catch_up(Server *server) {
    while (server->waiters && server->waiters->owed.head) {
        Cohort *cohort = server->waiters->owed.head->data;
        for (GList *link = cohort->members.head; link; link = link->next) pay_debt(link->data);
        clear_debt(server->waiters, cohort);
    }
}

/* Blocking, and ceasing to. */

void call_block(Call *call, const Wait *wait) {
    Client *client = call->client;
    if (client->transaction.executing) {
        reply_nil_array(call->out);
        return;
    }
    if (client->waiter) {
        client->waiter->blocked_again = true; /* and its deadline stands */
        return;
    }
    Waiters *waiters = waiters_of(call->server);
    waiters_stir(waiters);
    uint64_t serial = ++waiters->serials;
    /* A timeout fires once the time is past it. */
    bool ends = wait->timeout_ms && wait->timeout_ms < NEVER - call->now_ms;
    const Str *words = wait->words ? wait->words : call->words;
    Waiter *waiter = client->waiter = g_malloc(sizeof *waiter + words_size(words, call->count));
    *waiter = (Waiter){.client = client,
                       .command = call->command,
                       .words = words_place(waiter + 1, words, call->count),
                       .count = call->count,
                       .cohort = cohort_for(waiters, call, wait, serial),
                       .link.data = waiter,
                       .serial = serial,
                       .place = serial,
                       .due_ms = ends ? call->now_ms + wait->timeout_ms + 1 : NEVER};
    g_queue_push_tail_link(&waiter->cohort->members, &waiter->link);
    if (waiter->due_ms != NEVER) heap_add(&waiters->timeouts, waiter);
    call->server->blocked_clients++;
}

void waiters_remove(Client *client) {
    Waiters *waiters = client->server->waiters;
    Waiter *waiter = g_steal_pointer(&client->waiter);
    Cohort *cohort = waiter->cohort;
    waiters_stir(waiters);
    pay_debt(waiter);
    g_queue_unlink(&cohort->members, &waiter->link);
    if (cohort->members.length)
        rerank(cohort);
    else
        disband(waiters, cohort);
    if (waiter->due_ms != NEVER) heap_remove(&waiters->timeouts, waiter);
    client->server->blocked_clients--;
    g_free(waiter);
}

/* Trying a line. */

static gint compare_places(gconstpointer a, gconstpointer b) {
    return ORDER((*(Waiter *const *)a)->place, (*(Waiter *const *)b)->place);
}

/* A waiter that got nothing blocks anew. On this key all do, so their order stands; on its other
 * keys it now comes after those who were not tried. */
static void send_to_back(Waiters *waiters, const Line *line, const Value *value) {
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    for (GTreeNode *at = g_tree_node_first(line->cohorts); at; at = g_tree_node_next(at)) {
        const Cohort *cohort = g_tree_node_value(at);
        if (!value || value->type != cohort->type) continue;
        for (GList *link = cohort->members.head; link; link = link->next)
            g_ptr_array_add(tried, link->data);
    }
    g_ptr_array_sort(tried, compare_places);
    for (guint i = 0; i < tried->len; i++) {
        Waiter *waiter = tried->pdata[i];
        waiter->place = ++waiters->serials;
        rerank(waiter->cohort);
    }
}

static void spare_the_rest(Server *server, Cohort *cohort) {
    Waiters *waiters = server->waiters;
    for (size_t i = 0; i < cohort->line_count; i++)
        waiters->reorders |=
            cohort->lines[i] != waiters->line && g_tree_nnodes(cohort->lines[i]->cohorts) > 1;
    if (!cohort->spared || cohort->members.length == 1) return;
    cohort->spared_ms = server->now_ms;
    cohort->spared_serial = waiters->serials;
    if (!cohort->owed_link.data) {
        cohort->owed_link.data = cohort;
        g_queue_push_tail_link(&waiters->owed, &cohort->owed_link);
    }
    /* After the clock has stepped back, times no longer tell which of two things came later. */
    if (server->now_ms < server->latest_ms) waiters_catch_up(server);
}

/* Goes on down the current line until someone is served, or to its end. */
static Client *try_line(Server *server) {
    Waiters *waiters = server->waiters;
    Line *line = waiters->line;
    const Value *value = keyspace_find(server->keyspace, line->key);
    for (GTreeNode *at;
         (value || line->needing_key) &&
         (at = g_tree_upper_bound(line->cohorts, &(Cohort){.rank = waiters->tried_rank}));) {
        Cohort *cohort = g_tree_node_value(at);
        waiters->tried_rank = cohort->rank;
        if (!cohort->needs_key && !(value && value->type == cohort->type)) continue;

        Waiter *waiter = cohort->members.head->data;
        Client *client = waiter->client;
        waiter->blocked_again = false;
        client_run(client, waiter->command, waiter->words, waiter->count);
        if (!waiter->blocked_again) {
            waiters_remove(client);
            return client;
        }
        spare_the_rest(server, cohort);
    }
    if (waiters->reorders) send_to_back(waiters, line, value);
    if (waiters->may_doze && line->alarm_ms != NEVER)
        move_alarm(waiters, line, line->alarm_ms, line->alarm_ms - server->now_ms);
    waiters->line = NULL;
    drop_if_unused(waiters, line);
    return NULL;
}

static void begin_line(Waiters *waiters, Line *line) {
    waiters->line = line;
    waiters->tried_rank = 0;
    waiters->reorders = false;
    waiters->may_doze = line->alarm_ms == NEVER;
}

void waiters_pass_time(Server *server, int64_t until_ms) {
    Waiters *waiters = server->waiters;
    const Waiter *first = heap_first(&waiters->timeouts);
    if (waiters->line) return;
    if (first) until_ms = MIN(until_ms, first->due_ms - 1);
    for (Line *line; (line = heap_first(&waiters->dozing)) && line->alarm_ms <= until_ms;) {
        g_assert(line->period_ms > 0);
        int64_t last_ms = until_ms - (until_ms - line->alarm_ms) % line->period_ms;
        if (last_ms > line->alarm_ms) {
            move_alarm(waiters, line, last_ms, line->period_ms);
            continue;
        }
        server->now_ms = last_ms;
        move_alarm(waiters, line, NEVER, 0);
        begin_line(waiters, line);
        const Client *served = try_line(server);
        g_assert(!served);
    }
}

Client *waiters_poll(Server *server) {
    Waiters *waiters = server->waiters;
    for (;;) {
        Client *served = waiters->line ? try_line(server) : NULL;
        if (served) return served;
        Waiter *waiter = heap_first(&waiters->timeouts);
        if (waiter && waiter->due_ms <= server->now_ms) {
            Client *client = waiter->client;
            reply_nil_array(client->inbox);
            waiters_remove(client);
            return client;
        }
        if (waiters->ready.head) {
            begin_line(waiters, g_steal_pointer(&g_queue_pop_head_link(&waiters->ready)->data));
            continue;
        }
        Line *line = heap_first(&waiters->alarms);
        if (!line || line->alarm_ms > server->now_ms) return NULL;
        move_alarm(waiters, line, NEVER, 0);
        make_ready(waiters, line);
    }
}

int64_t waiters_next_deadline(const Server *server) {
    const Waiters *waiters = server->waiters;
    if (waiters->line || waiters->ready.head) return server->now_ms;
    const Waiter *waiter = heap_first(&waiters->timeouts);
    const Line *line = heap_first(&waiters->alarms);
    return MIN(waiter ? waiter->due_ms : NEVER, line ? line->alarm_ms : NEVER);
}
