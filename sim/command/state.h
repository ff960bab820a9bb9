/* The inside of a server and of its clients. Only sim/command looks here. */
#pragma once

#include "command/config.h"
#include "command/server.h"
#include "command/storage.h"
#include "model/keyspace.h"

typedef struct Waiters Waiters;
typedef struct Waiter Waiter;

struct Server {
    Keyspace *keyspace;
    ChangeListener listener;
    Config config;
    Storage storage;
    int64_t now_ms;
    uint64_t changes; /* how many there have been, as save points count them */

    Waiters *waiters;    /* NULL until a client first blocks */
    GHashTable *watched; /* see transaction.c; NULL until the first WATCH */
    GQueue notified;     /* clients for server_poll to return */

    GQueue clients;
    uint64_t clients_ever;
    size_t blocked_clients;
    uint64_t commands;
};

typedef struct {
    bool open;      /* between MULTI and EXEC */
    bool refused;   /* a command could not be queued */
    bool executing; /* nothing blocks meanwhile */
    GPtrArray *queued;
    GHashTable *watches;
} Transaction;

struct Client {
    Server *server;
    GString *inbox;
    void *owner;
    uint64_t id; /* from 1 */
    bool restricted;
    bool resp3;
    Waiter *waiter; /* NULL unless it is blocked */
    Transaction transaction;
    GList link, notified_link; /* in the server's queues; the second has data only while it is */
};

/* Has server_poll return the client, because something was put in its inbox unasked. */
void client_notify(Client *client);

/* Removes a key, whether a command or the clock is the cause. */
void server_delete(Server *server, Value *value);

/* Runs a command that has passed every check. Returns whether it changed data. */
bool client_run(Client *client, const Command *command, const Str *words, size_t count);
