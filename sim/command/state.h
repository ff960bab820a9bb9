/* The inside of a server and of its clients. Only sim/command looks here. */
#pragma once

#include "command/command.h"
#include "command/config.h"
#include "command/reply.h"
#include "command/script_cache.h"
#include "command/script_listener.h"
#include "command/storage.h"
#include "model/keyspace.h"

typedef struct Waiters Waiters;
typedef struct Waiter Waiter;

struct Server {
    Keyspace *keyspace;
    ChangeListener listener;
    Config config;
    Storage storage;
    const ReplicaLink *replica; /* or NULL */
    uint64_t offset;            /* see log.h */
    /* These follow from the above, so that a server that needs neither makes one test for each. */
    bool keeps_log;            /* for the append-only file or the replica */
    bool follows_writes;       /* for save points or `maxmemory` */
    int64_t now_ms, latest_ms; /* they differ after the clock has stepped back */
    uint64_t changes;          /* how many there have been, as save points count them */

    Waiters *waiters;    /* NULL until a client first blocks */
    GHashTable *watched; /* see watch.c; NULL until the first WATCH */
    GTree *channels;     /* see pubsub.c */
    GQueue notified;     /* clients for server_poll to return */

    ScriptCache *scripts; /* NULL until the first command about one */
    ScriptListener script_listener;
    unsigned
        withheld_from; /* REPL_AOF or REPL_REPLICA, while redis.set_repl keeps writes from it */

    GQueue clients;
    uint64_t clients_ever;
    size_t blocked_clients;
    uint64_t commands;
};

typedef struct {
    bool open;               /* between MULTI and EXEC */
    bool refused;            /* a command could not be queued */
    bool executing;          /* nothing blocks meanwhile */
    bool grows;              /* a queued command has COMMAND_GROWS */
    uint64_t earlier_offset; /* the client's `write_offset` as execution began */
    GPtrArray *queued;
    GHashTable *watches;
} Transaction;

/* What CLIENT LIST tells. A text that was never given is NULL. */
typedef struct {
    char *name, *address, *library, *library_version;
    int64_t born_ms, seen_ms;
    const Command *command; /* the last that it sent */
} Profile;

struct Client {
    Server *server;
    GString *inbox;
    size_t reply_limit; /* the length of the inbox beyond which this reply is given up */
    void *owner;
    uint64_t id;           /* from 1 */
    uint64_t write_offset; /* the server's offset after its last write */
    bool restricted;
    bool resp3;
    bool closing;
    bool waited_for_key;
    Profile profile;
    GTree *subscriptions;  /* see pubsub.c */
    GString *own_messages; /* NULL unless the running command has published to its own client */
    Waiter *waiter;        /* NULL unless it is blocked */
    Transaction transaction;
    GList link, notified_link; /* in the server's queues; the second has data only while it is */
};

/* Every change of settings goes through here. */
void server_configure(Server *server, const Config *config);

/* A reply can be far larger than the data, when a request asks for the same thing over and over.
 * The loops that could do that stop once this is true, and client_run answers with an error. */
static inline bool client_reply_overflows(const Client *client) {
    return client->inbox->len > client->reply_limit;
}

/* Has server_poll return the client, because something was put in its inbox unasked. */
static inline void client_notify(Client *client) {
    if (client->notified_link.data) return;
    client->notified_link.data = client;
    g_queue_push_tail_link(&client->server->notified, &client->notified_link);
}
