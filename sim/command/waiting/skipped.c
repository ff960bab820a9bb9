#include "command/waiting/skipped.h"

static void mark_made_up(Waiters *waiters, Batch *batch) {
    if (g_steal_pointer(&batch->skipped_link.data))
        g_queue_unlink(&waiters->skipped, &batch->skipped_link);
}

static void make_up(const Waiter *waiter) {
    const Batch *batch = waiter->batch;
    if (!batch->skipped_link.data || waiter->serial > batch->skipped_serial) return;
    Client *client = waiter->client;
    Call call = {client->server, client,        waiter->command,
                 waiter->words,  waiter->count, .now_ms = batch->skipped_ms};
    batch->try_in_vain(&call);
}

void skipped_make_up(Waiters *waiters) {
    while (waiters->skipped.head) {
        Batch *batch = waiters->skipped.head->data;
        for (GList *link = batch->members.head; link; link = link->next) make_up(link->data);
        mark_made_up(waiters, batch);
    }
}

void skipped_before_consumers_go(Waiters *waiters) {
    skipped_make_up(waiters);
    waiters->consumers_version++;
}

void skipped_before_leaving(Waiters *waiters, const Waiter *waiter) {
    make_up(waiter);
    if (waiter->batch->members.length == 1) mark_made_up(waiters, waiter->batch);
}

void skipped_note(Server *server, Batch *batch) {
    Waiters *waiters = server->waiters;
    if (!batch->try_in_vain || batch->members.length == 1) return;
    batch->skipped_ms = server->now_ms;
    batch->skipped_serial = waiters->serials;
    if (!batch->skipped_link.data) {
        batch->skipped_link.data = batch;
        g_queue_push_tail_link(&waiters->skipped, &batch->skipped_link);
    }
    /* It cannot wait in two cases. After the clock has stepped back, times no longer tell which of
     * two things came later. And a try brings back a consumer that has gone, which any command that
     * counts consumers would show. */
    if (server->now_ms < server->latest_ms ||
        batch->consumers_version != waiters->consumers_version)
        skipped_make_up(waiters);
    batch->consumers_version = waiters->consumers_version;
}
