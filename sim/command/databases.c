#include "command/databases.h"

unsigned database_enter(Server *server, unsigned number) {
    unsigned former = server->database;
    if (number == former) return former;
    g_assert(server->databases); /* SELECT has made them */
    server->databases[former] = (Database){server->waiters, server->watched};
    server->database = number;
    server->keyspace = keyspace_database(server->first_keyspace, number);
    server->waiters = server->databases[number].waiters;
    server->watched = server->databases[number].watched;
    return former;
}

void databases_visit(Server *server, void (*visit)(Server *server, void *context), void *context) {
    unsigned former = server->database;
    for (unsigned i = 0; i < (server->databases ? DATABASES : 1); i++) {
        database_enter(server, i);
        visit(server, context);
    }
    database_enter(server, former);
}
