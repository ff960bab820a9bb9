#include "command/waiters.h"

#include "base/words.h"
#include "command/databases.h"
#include "command/memory.h"
#include "command/run.h"
#include "command/statistics.h"
#include "command/waiting/alarms.h"
#include "command/waiting/line.h"
#include "command/waiting/skipped.h"

static bool times_out_first(const void *first, const void *second) {
    const Waiter *a = first, *b = second;
    return a->due_ms != b->due_ms ? a->due_ms < b->due_ms : a->serial < b->serial;
}

Waiters *waiters_new(void) {
    Waiters *waiters = g_new(Waiters, 1);
    *waiters = (Waiters){.timeouts = {.is_before = times_out_first}};
    lines_init(waiters);
    alarms_init(waiters);
    return waiters;
}

void waiters_free(Waiters *waiters) {
    heap_clear(&waiters->timeouts);
    lines_clear(waiters);
    alarms_clear(waiters);
    g_free(waiters);
}

/* Blocking, and ceasing to. */

static void give_up(Client *client, void (*reply)(Client *client)) {
    if (reply)
        reply(client);
    else
        reply_nil_array(client->inbox);
}

void call_block(Call *call, const Wait *wait) {
    Client *client = call->client;
    if (client->transaction.executing) {
        give_up(client, wait->give_up);
        return;
    }
    if (client->waiter) {
        client->waiter->blocked_again = true; /* and its deadline stands */
        return;
    }
    if (!call->server->waiters) call->server->waiters = waiters_new();
    Waiters *waiters = call->server->waiters;
    alarms_stop_repeating(waiters);
    /* A timeout fires once the time is past it. */
    bool ends = wait->timeout_ms && wait->timeout_ms < NEVER - call->now_ms;
    const Str *words = wait->words ? wait->words : call->words;
    Waiter *waiter = client->waiter = g_malloc(sizeof *waiter + words_size(words, call->count));
    *waiter = (Waiter){.client = client,
                       .command = call->command,
                       .words = words_place(waiter + 1, words, call->count),
                       .count = call->count,
                       .give_up = wait->give_up,
                       .link.data = waiter,
                       .serial = ++waiters->serials,
                       .due_ms = ends ? call->now_ms + wait->timeout_ms + 1 : NEVER};
    client->waited_for_key = wait->key_count > 0;
    if (wait->key_count)
        line_join(waiters, waiter, call, wait);
    else
        g_queue_push_tail_link(&waiters->keyless, &waiter->link);
    if (waiter->due_ms != NEVER) heap_add(&waiters->timeouts, waiter);
    call->server->blocked_clients++;
}

void waiters_remove(Client *client) {
    unsigned former = database_enter(client->server, client->database);
    Waiters *waiters = client->server->waiters;
    Waiter *waiter = g_steal_pointer(&client->waiter);
    g_assert(waiter && client->server->blocked_clients > 0);
    alarms_stop_repeating(waiters);
    if (waiters->next_keyless == &waiter->link) waiters->next_keyless = waiter->link.next;
    if (waiter->batch)
        line_leave(waiters, waiter);
    else
        g_queue_unlink(&waiters->keyless, &waiter->link);
    if (waiter->due_ms != NEVER) heap_remove(&waiters->timeouts, waiter);
    client->server->blocked_clients--;
    g_free(waiter);
    database_enter(client->server, former);
}

void waiters_time_out(Client *client) {
    statistics_count_call(client->server, client->waiter->command, false);
    give_up(client, client->waiter->give_up);
    waiters_remove(client);
}

void waiters_fail(Client *client, const char *error) {
    statistics_count_call(client->server, client->waiter->command, true);
    statistics_count_error(client->server, str_of(error));
    reply_error(client->inbox, "%s", error);
    waiters_remove(client);
}

/* Signals and alarms. A key's waiters are tried after the command that signalled it has ended. */

static void make_ready(Waiters *waiters, Line *line) {
    if (line->ready_link.data) return;
    line->ready_link.data = line;
    g_queue_push_tail_link(&waiters->ready, &line->ready_link);
}

void waiters_signal(Server *server, Str key) {
    Line *line = server->blocked_clients ? line_find(server->waiters, key) : NULL;
    if (!line) return;
    alarms_stop_repeating(server->waiters);
    make_ready(server->waiters, line);
}

void waiters_signal_keyless(Server *server) {
    server->waiters->next_keyless = server->waiters->keyless.head;
}

void waiters_set_alarm(Server *server, Str key, int64_t at_ms, bool in_vain) {
    if (at_ms >= NEVER - 1) return;
    alarm_set(server->waiters, line_for(server->waiters, key), at_ms + 1, in_vain);
}

void waiters_cancel_alarm(Server *server, Str key) {
    Waiters *waiters = server->waiters;
    Line *line = waiters ? line_find(waiters, key) : NULL;
    if (!line) return;
    alarm_cancel(waiters, line);
    line_drop_if_unused(waiters, line);
}

/* Trying. */

/* True if the client has its reply, and waits no more. */
static bool try_waiter(Waiter *waiter) {
    Client *client = waiter->client;
    uint64_t write_offset = client->write_offset;
    waiter->blocked_again = false;
    if (memory_refuses(client->server, waiter->command)) {
        reply_error(client->inbox, ERROR_OUT_OF_MEMORY);
        statistics_count_refusal(client->server, waiter->command, STR(ERROR_OUT_OF_MEMORY));
    } else {
        client_run(client, waiter->command, waiter->words, waiter->count);
    }
    /* As in Redis, WAIT does not cover what a command wrote after it had blocked. */
    client->write_offset = write_offset;
    if (waiter->blocked_again) return false;
    waiters_remove(client);
    return true;
}

static Client *try_keyless(Waiters *waiters) {
    while (waiters->next_keyless) {
        Waiter *waiter = waiters->next_keyless->data;
        Client *client = waiter->client;
        waiters->next_keyless = waiter->link.next;
        if (try_waiter(waiter)) return client;
    }
    return NULL;
}

static void begin_line(Waiters *waiters, Line *line) {
    alarm_before_tries(waiters, line);
    line_begin(waiters, line);
}

/* Goes on down the current line until someone is served, or to its end. */
static Client *try_line(Server *server) {
    Waiters *waiters = server->waiters;
    const Value *value = keyspace_find(server->keyspace, waiters->line->key);
    for (Waiter *waiter; (waiter = line_next(waiters, value));) {
        Client *client = waiter->client;
        if (try_waiter(waiter)) return client;
        line_keep(waiters, waiter);
    }
    alarm_after_tries(waiters, waiters->line, server->now_ms);
    line_end(waiters, value);
    return NULL;
}

/* In this order: the line that was begun, those with no key, timeouts, signalled keys, and alarms.
 */
Client *waiters_poll(Server *server) {
    Waiters *waiters = server->waiters;
    for (;;) {
        Client *served = waiters->line ? try_line(server) : NULL;
        if (served || (served = try_keyless(waiters))) return served;
        Waiter *waiter = heap_first(&waiters->timeouts);
        if (waiter && waiter->due_ms <= server->now_ms) {
            Client *client = waiter->client;
            waiters_time_out(client);
            return client;
        }
        if (waiters->ready.head) {
            begin_line(waiters, g_steal_pointer(&g_queue_pop_head_link(&waiters->ready)->data));
            continue;
        }
        Line *line = alarms_next(waiters);
        if (!line || line->alarm_ms > server->now_ms) return NULL;
        alarm_cancel(waiters, line);
        make_ready(waiters, line);
    }
}

void waiters_count_keys(const Waiters *waiters, size_t *keys, size_t *needing_key) {
    GHashTableIter at;
    g_hash_table_iter_init(&at, waiters->lines);
    for (gpointer value; g_hash_table_iter_next(&at, NULL, &value);) {
        const Line *line = value;
        *keys += g_tree_nnodes(line->batches) > 0;
        *needing_key += line->needing_key > 0;
    }
}

int64_t waiters_next_deadline(const Server *server) {
    const Waiters *waiters = server->waiters;
    if (waiters->line || waiters->ready.head || waiters->next_keyless) return server->now_ms;
    const Waiter *waiter = heap_first(&waiters->timeouts);
    const Line *line = alarms_next(waiters);
    return MIN(waiter ? waiter->due_ms : NEVER, line ? line->alarm_ms : NEVER);
}

/* What the server has to tell command/waiting/, so that nobody notices the tries that it saves. */

void waiters_pass_time(Server *server, int64_t until_ms) {
    Waiters *waiters = server->waiters;
    if (until_ms < server->now_ms) skipped_make_up(waiters);
    if (waiters->line) return;
    const Waiter *first = heap_first(&waiters->timeouts);
    if (first) until_ms = MIN(until_ms, first->due_ms - 1);
    for (Line *line; (line = alarms_next_repeating(waiters, until_ms));) {
        server->now_ms = line->alarm_ms;
        alarm_cancel(waiters, line);
        begin_line(waiters, line);
        const Client *served = try_line(server);
        g_assert(!served);
    }
}

void waiters_after_write(Server *server) {
    if (server->blocked_clients) alarms_stop_repeating(server->waiters);
}

void waiters_before_consumers_command(Server *server) {
    if (server->blocked_clients) skipped_before_consumers_go(server->waiters);
}

void waiters_before_looking(Server *server) {
    if (server->blocked_clients) skipped_make_up(server->waiters);
}
