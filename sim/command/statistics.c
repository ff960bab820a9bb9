#include "command/statistics.h"

#include "command/table.h"

/* A script can make up codes without end. */
enum { MOST_CODES = 128, CODE_MAX = 32 };

typedef struct {
    uint64_t calls, rejected, failed;
} Counts;

struct Statistics {
    GHashTable *by_command; /* a Command -> its Counts */
    GTree *by_code;         /* "ERR" -> a uint64_t */
    uint64_t errors;
};

void statistics_start(Server *server) {
    if (server->statistics) return;
    server->statistics = g_new(Statistics, 1);
    *server->statistics = (Statistics){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                       g_tree_new_full(str_key_compare, NULL, g_free, g_free), 0};
    server->takes_long_path = true;
}

void statistics_free(Statistics *statistics) {
    g_hash_table_unref(statistics->by_command);
    g_tree_unref(statistics->by_code);
    g_free(statistics);
}

static Counts *counts_of(Statistics *statistics, const Command *command) {
    Counts *counts = g_hash_table_lookup(statistics->by_command, command);
    if (!counts)
        g_hash_table_insert(statistics->by_command, (void *)command, counts = g_new0(Counts, 1));
    return counts;
}

uint64_t statistics_errors(const Server *server) {
    return server->statistics ? server->statistics->errors : 0;
}

void statistics_count_error(Server *server, Str error) {
    Statistics *statistics = server->statistics;
    if (!statistics) return;
    statistics->errors++;
    const char *blank = memchr(error.data, ' ', MIN(error.length, CODE_MAX));
    Str code = blank ? (Str){error.data, (size_t)(blank - error.data)} : STR("ERR");
    uint64_t *count = g_tree_lookup(statistics->by_code, &code);
    if (!count && g_tree_nnodes(statistics->by_code) == MOST_CODES) return;
    if (!count) g_tree_insert(statistics->by_code, str_new(code), count = g_new0(uint64_t, 1));
    ++*count;
}

void statistics_count_call(Server *server, const Command *command, bool failed) {
    if (!server->statistics) return;
    Counts *counts = counts_of(server->statistics, command);
    counts->calls++;
    counts->failed += failed;
}

void statistics_count_refusal(Server *server, const Command *command, Str error) {
    if (server->statistics && command) counts_of(server->statistics, command)->rejected++;
    statistics_count_error(server, error);
}

/* A command takes no time. */
static void describe_command(GString *out, const Statistics *statistics, const Command *command) {
    const Counts *counts = g_hash_table_lookup(statistics->by_command, command);
    g_autofree char *name = command_redis_name(command);
    if (counts)
        g_string_append_printf(out,
                               "cmdstat_%s:calls=%" G_GUINT64_FORMAT ",usec=0,usec_per_call=0.00,"
                               "rejected_calls=%" G_GUINT64_FORMAT
                               ",failed_calls=%" G_GUINT64_FORMAT "\r\n",
                               name, counts->calls, counts->rejected, counts->failed);
    for (const Command *sub = command->subcommands; sub && sub->name; sub++)
        describe_command(out, statistics, sub);
}

void statistics_describe_commands(GString *out, const Server *server) {
    for (const Command *const *command = command_list(); *command; command++)
        describe_command(out, server->statistics, *command);
}

static gboolean describe_code(gpointer code, gpointer count, gpointer out) {
    g_autofree char *name = g_strndup(((Str *)code)->data, ((Str *)code)->length);
    g_string_append_printf(out, "errorstat_%s:count=%" G_GUINT64_FORMAT "\r\n",
                           g_strdelimit(name, "#:\r\n", '_'), *(uint64_t *)count);
    return FALSE;
}

void statistics_describe_errors(GString *out, const Server *server) {
    g_tree_foreach(server->statistics->by_code, describe_code, out);
}

void statistics_reset(Call *call) {
    Server *server = call->server;
    g_clear_pointer(&server->statistics, statistics_free);
    statistics_start(server);
    server->commands = 1; /* this one */
    server->clients_before_reset = server->clients_ever;
    reply_ok(call->out);
}
