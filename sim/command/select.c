#include "command/select.h"

#include "command/call.h"
#include "command/waiters.h"

void databases_open(Server *server) {
    keyspace_open_databases(server->first_keyspace);
    if (server->databases) return;
    server->databases = g_new0(Database, DATABASES);
    server->takes_long_path = true;
    if (!server->waiters) server->waiters = waiters_new();
    for (unsigned i = 1; i < DATABASES; i++) server->databases[i].waiters = waiters_new();
}

static void free_database(Server *server, G_GNUC_UNUSED void *context) {
    if (server->waiters) waiters_free(server->waiters);
    if (server->watched) g_hash_table_unref(server->watched);
}

void databases_free(Server *server) {
    databases_visit(server, free_database, NULL);
    g_free(server->databases);
}

bool call_database(Call *call, size_t index, unsigned *number) {
    int64_t given;
    if (!call_int(call, index, &given)) return false;
    *number = (unsigned)given;
    if (given < INT32_MIN || given > INT32_MAX)
        return call_fail(
            call, "ERR value is out of range, value must between -2147483648 and 2147483647");
    if (given < 0 || given >= DATABASES) return call_fail(call, "ERR DB index is out of range");
    if (given > 0) databases_open(call->server);
    return true;
}
