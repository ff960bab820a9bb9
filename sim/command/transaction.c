#include "command/transaction.h"

#include "base/words.h"
#include "command/run.h"
#include "command/scripts.h"
#include "command/watch.h"

typedef struct {
    const Command *command;
    size_t count;
    Str words[]; /* and then their bytes */
} Queued;

void transaction_end(Client *client) {
    watch_forget(client);
    if (client->transaction.queued) g_ptr_array_unref(client->transaction.queued);
    client->transaction = (Transaction){0};
}

void transaction_queue(Client *client, const Command *command, const Str *words, size_t count) {
    Queued *queued = g_malloc(sizeof *queued + words_size(words, count));
    *queued = (Queued){command, count};
    words_place(queued->words, words, count);
    Transaction *transaction = &client->transaction;
    /* Redis no longer counts the commands of a transaction that it knows will not run. */
    if (!transaction->is_weighed &&
        (command->flags & COMMAND_GROWS || script_would_grow(client->server, command, words))) {
        transaction->is_weighed = true;
        transaction->grows = !transaction->refused && !watch_is_tripped(transaction);
    }
    g_ptr_array_add(transaction->queued, queued);
    reply_text(client->inbox, REPLY_STATUS, STR("QUEUED"));
}

static void exec(Call *call) {
    Transaction *transaction = &call->client->transaction;
    if (!transaction->open) {
        call_fail(call, "ERR EXEC without MULTI");
        return;
    }
    if (transaction->refused) {
        call_fail(call, "EXECABORT Transaction discarded because of previous errors.");
    } else if (watch_is_tripped(transaction)) {
        reply_nil_array(call->out);
    } else {
        /* There is no rollback: a command that fails leaves an error among the replies. */
        transaction->executing = call->logged = true;
        transaction->earlier_offset = call->client->write_offset;
        reply_array(call->out, transaction->queued->len);
        size_t unpinned = call->out->len;
        for (guint i = 0; i < transaction->queued->len && !client_reply_overflows(call->client);
             i++) {
            const Queued *queued = transaction->queued->pdata[i];
            size_t start = call->out->len;
            bool was_resp3 = call->client->resp3;
            call->wrote |= client_run(call->client, queued->command, queued->words, queued->count);
            /* A HELLO changes the protocol for what follows, and not for the replies before it. */
            if (call->client->resp3 != was_resp3) {
                reply_pin(call->out, unpinned, start, was_resp3);
                unpinned = start;
            }
        }
    }
    transaction_end(call->client);
}

bool transaction_would_grow(const Client *client, const Command *command) {
    return command->run == exec && client->transaction.grows;
}

void transaction_refuse(Client *client, const Command *command, const char *error) {
    if (command && command->run == exec) {
        bool keeps_code = g_str_has_prefix(error, "OOM ");
        reply_error(client->inbox, "EXECABORT Transaction discarded because of: %s",
                    keeps_code ? error : strchr(error, ' ') + 1);
        transaction_end(client);
    } else {
        reply_error(client->inbox, "%s", error);
        client->transaction.refused = client->transaction.open;
    }
}

static void multi(Call *call) {
    Transaction *transaction = &call->client->transaction;
    if (transaction->open) {
        call_fail(call, "ERR MULTI calls can not be nested");
        return;
    }
    transaction->open = true;
    transaction->queued = g_ptr_array_new_with_free_func(g_free);
    reply_ok(call->out);
}

static void discard(Call *call) {
    if (!call->client->transaction.open) {
        call_fail(call, "ERR DISCARD without MULTI");
        return;
    }
    transaction_end(call->client);
    reply_ok(call->out);
}

static void watch(Call *call) {
    if (call->client->transaction.open) {
        call_fail(call, "ERR WATCH inside MULTI is not allowed");
        return;
    }
    for (size_t i = 1; i < call->count; i++) watch_key(call->client, call->words[i]);
    reply_ok(call->out);
}

static void unwatch(Call *call) {
    watch_forget(call->client);
    reply_ok(call->out);
}

const Command transaction_commands[] = {
    {"MULTI", multi, 1, COMMAND_IMMEDIATE | COMMAND_NO_SCRIPT, "",
     "Start queueing commands to run as one.", NULL},
    {"EXEC", exec, 1, COMMAND_IMMEDIATE | COMMAND_NO_SCRIPT, "",
     "Run the queued commands, unless a watched key has changed.", NULL},
    {"DISCARD", discard, 1, COMMAND_IMMEDIATE | COMMAND_NO_SCRIPT, "",
     "Forget the queued commands.", NULL},
    {"WATCH", watch, -2, COMMAND_IMMEDIATE | COMMAND_NO_SCRIPT, "key [key ...]",
     "Make the next EXEC fail if one of these keys changes first.", NULL},
    {"UNWATCH", unwatch, 1, COMMAND_NO_SCRIPT, "", "Stop watching every key.", NULL},
    {0},
};
