/* Redis tries every waiter on a key each time the key changes. With ten thousand idle workers in a
 * group that is ten thousand tries for each entry, all but the first in vain. So waiters that want
 * the same thing stand together in a cohort, and once its first gets nothing the rest are spared.
 *
 * Likewise a CLAIM reader with nothing pending sets its alarm again and again, for ever. Such a
 * line dozes: its alarm is no deadline, and as time passes only the last of its tries is made. No
 * reply can tell the difference. */
#include "command/waiters.h"

#include "base/words.h"
#include "command/line.h"

static bool times_out_first(const void *first, const void *second) {
    const Waiter *a = first, *b = second;
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : a->serial < b->serial;
}

static bool rings_first(const void *first, const void *second) {
    const Line *a = first, *b = second;
    return a->alarm_ms != b->alarm_ms ? a->alarm_ms < b->alarm_ms : str_compare(a->key, b->key) < 0;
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

/* Alarms. */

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
    line_drop_if_unused(waiters, line);
}

/* The tries that a cohort was spared. */

static void clear_debt(Waiters *waiters, Cohort *cohort) {
    if (g_steal_pointer(&cohort->owed_link.data))
        g_queue_unlink(&waiters->owed, &cohort->owed_link);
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

void waiters_risk_consumers(Server *server) {
    waiters_catch_up(server);
    if (server->waiters) server->waiters->era++;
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
    /* A timeout fires once the time is past it. */
    bool ends = wait->timeout_ms && wait->timeout_ms < NEVER - call->now_ms;
    const Str *words = wait->words ? wait->words : call->words;
    Waiter *waiter = client->waiter = g_malloc(sizeof *waiter + words_size(words, call->count));
    *waiter = (Waiter){.client = client,
                       .command = call->command,
                       .words = words_place(waiter + 1, words, call->count),
                       .count = call->count,
                       .serial = ++waiters->serials,
                       .due_ms = ends ? call->now_ms + wait->timeout_ms + 1 : NEVER};
    line_join(waiters, waiter, call, wait);
    if (waiter->due_ms != NEVER) heap_add(&waiters->timeouts, waiter);
    call->server->blocked_clients++;
}

void waiters_remove(Client *client) {
    Waiters *waiters = client->server->waiters;
    Waiter *waiter = g_steal_pointer(&client->waiter);
    waiters_stir(waiters);
    pay_debt(waiter);
    if (waiter->cohort->members.length == 1) clear_debt(waiters, waiter->cohort);
    line_leave(waiters, waiter);
    if (waiter->due_ms != NEVER) heap_remove(&waiters->timeouts, waiter);
    client->server->blocked_clients--;
    g_free(waiter);
}

/* Trying a line. */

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
    /* After the clock has stepped back, times no longer tell which of two things came later. And a
     * try brings back a consumer that has gone, which must not be put off: consumers are counted.
     */
    if (server->now_ms < server->latest_ms || cohort->era != waiters->era) waiters_catch_up(server);
    cohort->era = waiters->era;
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
    if (waiters->reorders && value) line_send_to_back(waiters, line, value->type);
    if (waiters->may_doze && line->alarm_ms != NEVER)
        move_alarm(waiters, line, line->alarm_ms, line->alarm_ms - server->now_ms);
    waiters->line = NULL;
    line_drop_if_unused(waiters, line);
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
