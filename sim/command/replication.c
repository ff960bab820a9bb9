/* Asking how far a write has got. Redis answers a write before the replica has it and, unless
 * `appendfsync` is `always`, before the disk has. WAIT and WAITAOF are how a client finds out. They
 * undo nothing if the time runs out, and know only of what their own connection wrote. */
#include "command/replication.h"

#include "command/call.h"
#include "command/waiters.h"

/* The replica cannot be reached, but tools expect an address. */
#define REPLICA_HOST "127.0.0.1"
#define REPLICA_PORT "0"

static const ReplicaLink *online_replica(const Server *server) {
    return server->replica && server->replica->is_online ? server->replica : NULL;
}

/* The writes of a transaction leave together, when it ends. A script is like a new connection, and
 * its own writes have not left either. */
static uint64_t awaited_offset(const Client *client) {
    if (client->is_in_script) return 0;
    return client->transaction.executing ? client->transaction.earlier_offset
                                         : client->write_offset;
}

static int64_t count_replicas(const Client *client) {
    const ReplicaLink *replica = online_replica(client->server);
    return replica && replica->applied >= awaited_offset(client);
}

static int64_t count_replica_files(const Client *client) {
    const ReplicaLink *replica = online_replica(client->server);
    return replica && replica->has_aof && replica->synced >= awaited_offset(client);
}

static int64_t count_local_files(const Client *client) {
    const Server *server = client->server;
    return server->config.append_only && server->storage.synced &&
           server->storage.synced(server->storage.disk) >= awaited_offset(client);
}

static void answer_wait(Client *client) {
    reply_int(client->inbox, count_replicas(client));
}

static void answer_waitaof(Client *client) {
    reply_array(client->inbox, 2);
    reply_int(client->inbox, count_local_files(client));
    reply_int(client->inbox, count_replica_files(client));
}

static void wait_for_replicas(Call *call) {
    int64_t wanted;
    Wait wait = {.give_up = answer_wait};
    if (!call_int(call, 1, &wanted) || !call_timeout(call, 2, &wait.timeout_ms)) return;
    if (count_replicas(call->client) >= wanted)
        answer_wait(call->client);
    else
        call_block(call, &wait);
}

static bool parse_file_counts(Call *call, int64_t *local, int64_t *replicas) {
    static const char not_positive[] = "ERR value is out of range, must be positive";
    if (!call_int(call, 1, local)) return false;
    if (*local < 0 || *local > 1)
        return call_fail(call, "ERR value is out of range, value must between 0 and 1");
    return call_int_or(call, 2, replicas, not_positive) &&
           (*replicas >= 0 || call_fail(call, not_positive));
}

static void wait_for_files(Call *call) {
    int64_t local = 0, replicas = 0;
    Wait wait = {.give_up = answer_waitaof};
    if (!parse_file_counts(call, &local, &replicas) || !call_timeout(call, 3, &wait.timeout_ms))
        return;
    if (local && !call->server->config.append_only)
        call_fail(call, "ERR WAITAOF cannot be used when numlocal is set but appendonly is "
                        "disabled.");
    else if (count_local_files(call->client) >= local &&
             count_replica_files(call->client) >= replicas)
        answer_waitaof(call->client);
    else
        call_block(call, &wait);
}

static void role(Call *call) {
    const ReplicaLink *replica = online_replica(call->server);
    reply_array(call->out, 3);
    reply_bulk(call->out, STR("master"));
    reply_int(call->out, (int64_t)call->server->offset);
    reply_array(call->out, replica != NULL);
    if (!replica) return;
    char digits[INT_TEXT_MAX];
    reply_array(call->out, 3);
    reply_bulk(call->out, STR(REPLICA_HOST));
    reply_bulk(call->out, STR(REPLICA_PORT));
    reply_bulk(call->out, (Str){digits, int_to_text((int64_t)replica->applied, digits)});
}

void replication_describe(GString *out, const Server *server) {
    const ReplicaLink *replica = online_replica(server);
    g_string_append_printf(out, "role:master\r\nconnected_slaves:%d\r\n", replica != NULL);
    if (replica)
        g_string_append_printf(out,
                               "slave0:ip=" REPLICA_HOST ",port=" REPLICA_PORT
                               ",state=online,offset=%" G_GUINT64_FORMAT ",lag=%" G_GINT64_FORMAT
                               ",io-thread=0\r\n",
                               replica->applied, replica->silent_ms(replica->context) / 1000);
    g_string_append_printf(
        out, "master_failover_state:no-failover\r\nmaster_repl_offset:%" G_GUINT64_FORMAT "\r\n",
        server->offset);
}

const Command replication_commands[] = {
    {"WAIT", wait_for_replicas, 3, COMMAND_BLOCKING, "numreplicas timeout",
     "Wait for replicas to have this connection's writes, and count those that do.", NULL},
    {"WAITAOF", wait_for_files, 4, COMMAND_BLOCKING, "numlocal numreplicas timeout",
     "Wait for append-only files to have this connection's writes, and count those that do.", NULL},
    {"ROLE", role, 1, COMMAND_NO_SCRIPT, "", "Show the primary's offset, and its replica's.", NULL},
    {0},
};
