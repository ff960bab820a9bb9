/* The path of every command: look it up, check it, then queue it or run it. */
#include "command/server.h"

#include "command/memory.h"
#include "command/monitor.h"
#include "command/pubsub.h"
#include "command/run.h"
#include "command/scripts.h"
#include "command/select.h"
#include "command/statistics.h"
#include "command/transaction.h"
#include "command/waiters.h"

/* How much of what was sent an error repeats. */
#define QUOTE_MAX 128

Server *server_new(ChangeListener listener) {
    Server *server = g_new(Server, 1);
    *server = (Server){.keyspace = keyspace_new(), .listener = listener, .config = config_defaults};
    server->first_keyspace = server->keyspace;
    keyspace_listen(server->keyspace, listener);
    return server;
}

void server_free(Server *server) {
    g_assert(server->clients.length == 0);
    databases_free(server);
    if (server->statistics) statistics_free(server->statistics);
    if (server->scripts) script_cache_free(server->scripts);
    keyspace_free(server->keyspace);
    g_free(server);
}

Str server_script(const Server *server, Str sha) {
    const Script *script = server->scripts ? script_cache_find(server->scripts, sha) : NULL;
    return script ? script->body : STR("");
}

void server_listen_to_scripts(Server *server, ScriptListener listener) {
    server->script_listener = listener;
}

static void before_looking(Server *server, G_GNUC_UNUSED void *context) {
    waiters_before_looking(server);
}

Keyspace *server_keyspace(Server *server) {
    databases_visit(server, before_looking, NULL);
    return server->first_keyspace;
}

Stream *server_stream(Server *server, Str key) {
    return keyspace_stream(server->first_keyspace, key);
}

/* As databases_visit, but with no call while there is only one. */
static inline void in_each_database(const Server *server, void (*visit)(Server *, void *),
                                    void *context) {
    if (G_UNLIKELY(server->databases))
        databases_visit((Server *)server, visit, context);
    else
        visit((Server *)server, context);
}

static inline void pass_time(Server *server, void *until_ms) {
    int64_t now_ms = server->now_ms;
    waiters_pass_time(server, *(int64_t *)until_ms);
    server->now_ms = now_ms;
}

/* Keys go the moment their time is up, so no command ever meets an expired one. */
static inline void expire_keys(Server *server, G_GNUC_UNUSED void *context) {
    for (Value *value; (value = keyspace_next_to_expire(server->keyspace)) &&
                       value->expires_ms < server->now_ms;) {
        call_log(&(Call){.server = server}, (Str[]){STR("DEL"), value->key}, 2);
        server_delete(server, value);
    }
}

void server_set_time(Server *server, int64_t now_ms) {
    if (server->blocked_clients) in_each_database(server, pass_time, &now_ms);
    server->now_ms = now_ms;
    server->latest_ms = MAX(server->latest_ms, now_ms);
    in_each_database(server, expire_keys, NULL);
}

static inline void lower_to_deadline(Server *server, void *context) {
    int64_t *earliest_ms = context;
    const Value *value = keyspace_next_to_expire(server->keyspace);
    int64_t gone_ms = value && value->expires_ms < NEVER ? value->expires_ms + 1 : NEVER;
    int64_t deadline_ms = server->waiters ? waiters_next_deadline(server) : NEVER;
    *earliest_ms = MIN(*earliest_ms, MIN(gone_ms, deadline_ms));
}

int64_t server_next_deadline(const Server *server) {
    if (server->notified.length) return server->now_ms;
    int64_t earliest_ms = NEVER;
    /* Only a blocked client or the replica can tell at which moment an expired key went. */
    if (server->blocked_clients || server->replica)
        in_each_database(server, lower_to_deadline, &earliest_ms);
    return earliest_ms;
}

bool server_has_work(const Server *server) {
    return server->notified.length ||
           (server->waiters &&
            (server->databases || waiters_next_deadline(server) <= server->now_ms));
}

static inline void poll_waiters(Server *server, void *context) {
    Client **served = context;
    if (!*served) *served = waiters_poll(server);
}

Client *server_poll(Server *server) {
    if (server->notified.length)
        return g_steal_pointer(&g_queue_pop_head_link(&server->notified)->data);
    Client *served = NULL;
    if (server->waiters) in_each_database(server, poll_waiters, &served);
    return served;
}

Client *client_new(Server *server, GString *inbox, bool restricted, void *owner) {
    Client *client = g_new(Client, 1);
    *client = (Client){.server = server,
                       .inbox = inbox,
                       .owner = owner,
                       .id = ++server->clients_ever,
                       .restricted = restricted,
                       .profile = {.born_ms = server->now_ms, .seen_ms = server->now_ms},
                       .link.data = client};
    g_queue_push_tail_link(&server->clients, &client->link);
    return client;
}

void client_free(Client *client) {
    Server *server = client->server;
    if (client->waiter) waiters_remove(client);
    transaction_end(client);
    pubsub_forget(client);
    monitor_forget(client);
    g_free(client->profile.name);
    g_free(client->profile.address);
    g_free(client->profile.library);
    g_free(client->profile.library_version);
    if (client->notified_link.data) g_queue_unlink(&server->notified, &client->notified_link);
    g_queue_unlink(&server->clients, &client->link);
    g_free(client);
}

void *client_owner(const Client *client) {
    return client->owner;
}

bool client_in_transaction(const Client *client) {
    return client->transaction.open;
}

bool client_is_blocked(const Client *client) {
    return client->waiter != NULL;
}

bool client_waited_for_key(const Client *client) {
    return client->waited_for_key;
}

void client_set_resp3(Client *client) {
    client->resp3 = true;
}

bool client_speaks_resp3(const Client *client) {
    return client->resp3;
}

bool client_is_closing(const Client *client) {
    return client->closing;
}

static int quoted_length(Str word, size_t most) {
    return (int)MIN(word.length, most);
}

static char *describe_unknown(const Str *words, size_t count) {
    g_autoptr(GString) rest = g_string_new(NULL);
    for (size_t i = 1; i < count && rest->len < QUOTE_MAX; i++)
        g_string_append_printf(rest, "'%.*s' ", quoted_length(words[i], QUOTE_MAX - rest->len),
                               words[i].data);
    return g_strdup_printf("ERR unknown command '%.*s'%s%s", quoted_length(words[0], QUOTE_MAX),
                           words[0].data, count > 1 ? ", with args beginning with: " : "",
                           rest->str);
}

/* A transaction that has begun runs to its end, so EXEC is judged by what it has queued. A replay
 * repeats what was allowed at the time. */
static bool lacks_memory(const Client *client, const Command *command, const Str *words) {
    if (client->transaction.executing) return false;
    if (transaction_would_grow(client, command) ||
        script_would_grow(client->server, command, words))
        return memory_is_full(client->server);
    return memory_refuses(client->server, command);
}

/* Finds the command. Returns the error if it cannot run, for the caller to free. */
static char *check(const Client *client, const Str *words, size_t count, const Command **found) {
    const Command *command = *found = command_find(words[0]);
    if (!command) return describe_unknown(words, count);
    if (command->subcommands && count > 1) {
        const char *family = command->name;
        if (!(command = *found = command_find_sub(command, words[1])))
            return g_strdup_printf("ERR unknown subcommand '%.*s'. Try %s HELP.",
                                   quoted_length(words[1], QUOTE_MAX), words[1].data, family);
    }
    if (!command_takes(command, count)) return command_arity_error(command);
    if (client->restricted && command->flags & COMMAND_ADMIN) {
        g_autofree char *name = command_redis_name(command);
        return g_strdup_printf("NOPERM User student has no permissions to run the '%s' command",
                               name);
    }
    if (client->transaction.open && command->flags & COMMAND_NO_MULTI)
        return g_strdup("ERR Command not allowed inside a transaction");
    if (client->server->config.max_memory && lacks_memory(client, command, words))
        return g_strdup(ERROR_OUT_OF_MEMORY);
    /* In RESP2 a reply could not be told from a message. */
    if (client->subscriptions && !client->resp3 && !(command->flags & COMMAND_SUBSCRIBED)) {
        g_autofree char *name = command_redis_name(command);
        return g_strdup_printf("ERR Can't execute '%s': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / "
                               "PING / QUIT / RESET are allowed in this context",
                               name);
    }
    return NULL;
}

static void refuse(Client *client, const Command *command, const Str *words, size_t count,
                   const char *error) {
    size_t start = client->inbox->len;
    transaction_refuse(client, command, error);
    statistics_count_refusal(client->server, command, client_reply_from(client, start).text);
    /* MONITOR shows no refused command but EXEC, which ends the transaction even so. */
    if (client->server->monitors && str_is(words[0], "EXEC"))
        monitor_show(client, command, words, count);
}

bool server_execute(Client *client, const Str *words, size_t count) {
    g_assert(count > 0 && !client->waiter);
    client->server->commands++;
    const Command *command;
    char *error = check(client, words, count, &command);
    client->profile.command = command;
    client->profile.seen_ms = client->server->now_ms;
    if (error) {
        refuse(client, command, words, count, error);
        g_free(error);
        return false;
    }
    if (client->transaction.open && !(command->flags & COMMAND_IMMEDIATE)) {
        transaction_queue(client, command, words, count);
        return false;
    }
    bool wrote = client_run(client, command, words, count);
    if (client->own_messages) pubsub_deliver_own(client);
    return wrote;
}

/* Stopping and starting. */

static void choose_bookkeeping(Server *server) {
    const Config *config = &server->config;
    server->keeps_log = server->replica || (server->storage.append && config->append_only);
    server->follows_writes = config->save_point_count || config->max_memory;
}

void server_configure(Server *server, const Config *config) {
    server->config = *config;
    choose_bookkeeping(server);
    if (config->max_memory) keyspace_count_all(server->first_keyspace);
    server_confirm(server);
}

void server_attach(Server *server, Storage storage) {
    server->storage = storage;
    choose_bookkeeping(server);
}

void server_attach_replica(Server *server, const ReplicaLink *replica) {
    server->replica = replica;
    choose_bookkeeping(server);
}

uint64_t server_offset(const Server *server) {
    return server->offset;
}

void server_set_offset(Server *server, uint64_t offset) {
    server->offset = offset;
}

static void signal_keyless(Server *server, G_GNUC_UNUSED void *context) {
    waiters_signal_keyless(server);
}

void server_confirm(Server *server) {
    if (server->blocked_clients) databases_visit(server, signal_keyless, NULL);
}

const Config *server_config(const Server *server) {
    return &server->config;
}

uint64_t server_changes(const Server *server) {
    return server->changes;
}

uint64_t server_unsaved_changes(const Server *server) {
    return server->unsaved_changes;
}

void server_note_snapshot(Server *server) {
    server->unsaved_changes = 0;
}

void server_keep_statistics(Server *server) {
    statistics_start(server);
}

void server_load(Server *server, const Keyspace *snapshot, const Config *config) {
    keyspace_free(server->keyspace);
    server->first_keyspace = server->keyspace = snapshot ? keyspace_copy(snapshot) : keyspace_new();
    if (server->databases || keyspace_has_databases(server->keyspace)) databases_open(server);
    server_configure(server, config);
}

void server_replay(Server *server, const Str *words, size_t count, int64_t at_ms) {
    g_autoptr(GString) ignored = g_string_new(NULL);
    Client client = {
        .server = server, .inbox = ignored, .reply_limit = SIZE_MAX, .transaction.executing = true};
    server->now_ms = at_ms;
    size_t prefix = str_is(words[0], "SELECT") ? 2 : 0; /* see log.h */
    if (prefix) server_execute(&client, words, prefix);
    server_execute(&client, words + prefix, count - prefix);
}

void server_resume(Server *server, const Config *config) {
    keyspace_listen(server->keyspace, server->listener);
    server_configure(server, config);
    server->changes = server->unsaved_changes = server->commands = 0;
}
