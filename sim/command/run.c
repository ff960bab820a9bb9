#include "command/run.h"

#include "base/limits.h"
#include "command/databases.h"
#include "command/log.h"
#include "command/memory.h"
#include "command/monitor.h"
#include "command/statistics.h"
#include "command/waiters.h"

static void check_save_points(const Server *server) {
    if (server->config.save_point_count && server->storage.changed)
        server->storage.changed(server->storage.disk);
}

static void follow_write(const Call *call) {
    if (call->server->config.max_memory) memory_after_write(call);
    check_save_points(call->server);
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
    if (!call.wrote) {
        if (call.counted) check_save_points(server);
        return false;
    }
    waiters_after_write(server);
    if (call_is_logged(&call) && !call.logged) call_log_as_sent(&call);
    if (command->flags & COMMAND_WRITE) {
        server->changes++;
        server->unsaved_changes += !call.counted;
    }
    if (server->follows_writes) follow_write(&call);
    return true;
}

/* At any depth, from this byte on. */
static bool holds_error(const GString *replies, size_t start) {
    for (Str rest = {replies->str + start, replies->len - start}; rest.length;)
        if (reply_next(&rest).type == REPLY_ERROR) return true;
    return false;
}

/* For a server that has several databases, counts its commands, or is being monitored. A blocked
 * command is shown at its first try, and counted when it is answered. */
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

    if (client->inbox->len > start) {
        ReplyItem reply = client_reply_from(client, start);
        /* A script counts its own errors as it makes them. */
        if (reply.type == REPLY_ERROR && statistics_errors(server) == errors)
            statistics_count_error(server, reply.text);
        statistics_count_call(server, command,
                              is_script ? holds_error(client->inbox, start)
                                        : reply.type == REPLY_ERROR);
    }
    if (server->monitors && is_first_try && !is_script) monitor_show(client, command, words, count);
    return wrote;
}

bool client_run(Client *client, const Command *command, const Str *words, size_t count) {
    if (client->server->takes_long_path) return run_the_long_way(client, command, words, count);
    return run(client, command, words, count);
}
