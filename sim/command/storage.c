#include "command/state.h"

void server_attach(Server *server, Storage storage) {
    server->storage = storage;
}

const Config *server_config(const Server *server) {
    return &server->config;
}

uint64_t server_changes(const Server *server) {
    return server->changes;
}

void server_load(Server *server, const Keyspace *snapshot, const Config *config) {
    keyspace_free(server->keyspace);
    server->keyspace = snapshot ? keyspace_copy(snapshot) : keyspace_new();
    server->config = *config;
}

void server_replay(Server *server, const Str *words, size_t count, int64_t at_ms) {
    g_autoptr(GString) ignored = g_string_new(NULL);
    Client client = {
        .server = server, .inbox = ignored, .reply_limit = SIZE_MAX, .transaction.executing = true};
    server->now_ms = at_ms;
    server_execute(&client, words, count);
}

void server_resume(Server *server, const Config *config) {
    keyspace_listen(server->keyspace, server->listener);
    server->config = *config;
    server->changes = server->commands = 0;
}
