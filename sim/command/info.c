/* INFO: those of Redis's figures that mean something in the model, and those that tools wait for.
 */
#include "base/kit.h"
#include "command/call.h"
#include "command/databases.h"
#include "command/memory.h"
#include "command/pubsub.h"
#include "command/replication.h"
#include "command/statistics.h"
#include "command/waiters.h"

static void add(GString *out, const char *name, uint64_t number) {
    g_string_append_printf(out, "%s:%" G_GUINT64_FORMAT "\r\n", name, number);
}

static void about_server(GString *out, const Server *server) {
    g_string_append(out, "redis_version:" REDIS_VERSION "\r\n"
                         "streamlab_version:" KIT_VERSION "\r\n"
                         "redis_mode:standalone\r\n");
    add(out, "arch_bits", 8 * sizeof(void *));
    add(out, "server_time_usec", (uint64_t)server->now_ms * 1000);
}

static void count_blocking_keys(Server *server, void *context) {
    size_t *counts = context;
    if (server->waiters) waiters_count_keys(server->waiters, &counts[0], &counts[1]);
}

static void about_clients(GString *out, const Server *server) {
    add(out, "connected_clients", server->clients.length);
    add(out, "blocked_clients", server->blocked_clients);
    size_t counts[2] = {0};
    databases_visit((Server *)server, count_blocking_keys, counts);
    add(out, "total_blocking_keys", counts[0]);
    add(out, "total_blocking_keys_on_nokey", counts[1]);
}

static void about_memory(GString *out, const Server *server) {
    add(out, "used_memory", memory_used(server));
    add(out, "maxmemory", server->config.max_memory);
    g_string_append(out, "maxmemory_policy:noeviction\r\n");
}

/* Loading and saving take no time, so neither is ever seen in progress. */
static void about_persistence(GString *out, const Server *server) {
    g_string_append(out, "loading:0\r\nrdb_bgsave_in_progress:0\r\nrdb_last_bgsave_status:ok\r\n");
    add(out, "rdb_changes_since_last_save", server->unsaved_changes);
    add(out, "aof_enabled", server->config.append_only);
    g_string_append(out, "aof_rewrite_in_progress:0\r\naof_rewrite_scheduled:0\r\n");
}

static void about_stats(GString *out, const Server *server) {
    add(out, "total_connections_received", server->clients_ever - server->clients_before_reset);
    add(out, "total_commands_processed", server->commands);
    add(out, "pubsub_channels", pubsub_count(server->audiences[TOPIC_CHANNEL]));
    add(out, "pubsub_patterns", pubsub_count(server->audiences[TOPIC_PATTERN]));
    add(out, "total_error_replies", statistics_errors(server));
}

static void about_cluster(GString *out, G_GNUC_UNUSED const Server *server) {
    g_string_append(out, "cluster_enabled:0\r\n");
}

static void about_database(Server *server, void *out) {
    size_t keys = keyspace_length(server->keyspace);
    if (keys > 0)
        g_string_append_printf(out, "db%u:keys=%zu,expires=%zu,avg_ttl=0,subexpiry=0\r\n",
                               server->database, keys, keyspace_expiring(server->keyspace));
}

static void about_keyspace(GString *out, const Server *server) {
    databases_visit((Server *)server, about_database, out);
}

static const struct {
    const char *title;
    void (*write)(GString *out, const Server *server);
} sections[] = {
    {"Server", about_server},
    {"Clients", about_clients},
    {"Memory", about_memory},
    {"Persistence", about_persistence},
    {"Stats", about_stats},
    {"Replication", replication_describe},
    {"Commandstats", statistics_describe_commands},
    {"Errorstats", statistics_describe_errors},
    {"Cluster", about_cluster},
    {"Keyspace", about_keyspace},
};

static bool is_wanted(const Call *call, const char *title) {
    g_autofree char *keyword = g_ascii_strup(title, -1);
    bool is_default = strcmp(keyword, "COMMANDSTATS") != 0;
    for (size_t i = 1; i < call->count; i++) {
        Str word = call->words[i];
        if (str_is(word, keyword) || (is_default && str_is(word, "DEFAULT")) ||
            str_is(word, "ALL") || str_is(word, "EVERYTHING"))
            return true;
    }
    return is_default && call->count == 1;
}

static void info(Call *call) {
    statistics_start(call->server);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (!is_wanted(call, sections[i].title)) continue;
        g_string_append_printf(text, "%s# %s\r\n", text->len ? "\r\n" : "", sections[i].title);
        sections[i].write(text, call->server);
    }
    reply_text(call->out, REPLY_VERBATIM, str_of_buffer(text));
}

const Command info_commands[] = {
    {"INFO", info, -1, 0, "[section ...]", "Read figures about the server.", NULL},
    {0},
};
