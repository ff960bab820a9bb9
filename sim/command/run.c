#include "command/run.h"

#include "base/limits.h"
#include "command/log.h"
#include "command/memory.h"
#include "command/waiters.h"

static void follow_write(const Call *call) {
    const Server *server = call->server;
    if (server->config.max_memory) memory_after_write(call);
    if (server->config.save_point_count && server->storage.changed)
        server->storage.changed(server->storage.disk);
}

bool client_run(Client *client, const Command *command, const Str *words, size_t count) {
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
