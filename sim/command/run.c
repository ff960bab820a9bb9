#include "command/run.h"

#include "base/limits.h"
#include "command/databases.h"
#include "command/log.h"
#include "command/memory.h"
#include "command/monitor.h"
#include "command/statistics.h"
#include "command/waiters.h"

static void follow_write(const Call *call) {
    const Server *server = call->server;
    if (server->config.max_memory) memory_after_write(call);
    if (server->config.save_point_count && server->storage.changed)
        server->storage.changed(server->storage.disk);
}

static inline bool run(Client *client, const Command *command, const Str *words, size_t count) {
    Server *server = client->server;
    Call call = {server, client, command, words, count, client->inbox, .now_ms = server->now_ms};
    size_t start = client->inbox->len;
    size_t most = client->restricted ? LIMIT_LAB_TRAFFIC_BYTES : LIMIT_REPLY_BYTES;
    bool is_outermost = !client->transaction.executing;
    if (is_outermost) client->reply_limit = start + most;
    if (command->flags & COMMAND_CONSUMERS) waiters_before_consumers_command(server);
    command->run(&call);
    if (is_outermost && client_reply_overflows(client))
        reply_error(g_string_truncate(client->inbox, start),
                    "ERR the reply passed streamlab's limit of %zu MiB, and the command went no "
                    "further. Ask for less, with COUNT",
                    most / MIB);
    if (!call.wrote) return false;
    waiters_after_write(server);
    if (call_is_logged(&call) && !call.logged) call_log_as_sent(&call);
    if (command->flags & COMMAND_WRITE) server->changes++;
    if (server->follows_writes) follow_write(&call);
    return true;
}

/* For a server that has several databases, counts its commands, or is being monitored. A blocked
 * command is shown and counted once, however often it is tried. */
static G_GNUC_NO_INLINE bool run_the_long_way(Client *client, const Command *command,
                                              const Str *words, size_t count) {
    Server *server = client->server;
    size_t start = client->inbox->len;
    uint64_t errors = statistics_errors(server);
    bool is_first_try = !client->waiter, is_script = command->flags & COMMAND_RUNS_SCRIPT;
    if (server->monitors && is_script) monitor_show(client, command, words, count);

    unsigned former = database_enter(server, client->database);
    bool wrote = run(client, command, words, count);
    database_enter(server, former);

    Str reply = {client->inbox->str + start, client->inbox->len - start};
    ReplyItem first = reply.length ? reply_next(&reply) : (ReplyItem){.type = REPLY_NIL};
    /* An error that a script passes on from one of its commands has been counted. */
    if (first.type == REPLY_ERROR && statistics_errors(server) == errors)
        statistics_count_error(server, first.text);
    if (is_first_try) statistics_count_call(server, command, first.type == REPLY_ERROR);
    if (server->monitors && is_first_try && !is_script) monitor_show(client, command, words, count);
    return wrote;
}

bool client_run(Client *client, const Command *command, const Str *words, size_t count) {
    if (client->server->takes_long_path) return run_the_long_way(client, command, words, count);
    return run(client, command, words, count);
}
