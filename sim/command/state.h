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
typedef struct Database Database;
typedef struct Statistics Statistics;

/* What a client can subscribe to. */
typedef enum { TOPIC_CHANNEL, TOPIC_PATTERN, TOPIC_KINDS } TopicKind;

struct Server {
    Keyspace *keyspace; /* of the database that it is in, as are `waiters` and `watched` */
    ChangeListener listener;
    Config config;
    Storage storage;
    const ReplicaLink *replica; /* or NULL */
    uint64_t offset;            /* see log.h */
    /* These follow from the above, so that a server that needs neither makes one test for each. */
    bool keeps_log;            /* for the append-only file or the replica */
    bool follows_writes;       /* for save points or `maxmemory` */
    int64_t now_ms, latest_ms; /* they differ after the clock has stepped back */
    uint64_t changes;          /* how many commands have changed data */
    uint64_t unsaved_changes;  /* for save points: see call_count_changes */

    Waiters *waiters;              /* NULL until a client first blocks */
    GHashTable *watched;           /* see watch.c; NULL until the first WATCH */
    GTree *audiences[TOPIC_KINDS]; /* see pubsub.c */
    GQueue notified;               /* clients for server_poll to return */

    ScriptCache *scripts; /* NULL until the first command about one */
    ScriptListener script_listener;
    unsigned
        withheld_from; /* REPL_AOF or REPL_REPLICA, while redis.set_repl keeps writes from it */

    bool takes_long_path;   /* one of the next three has been needed: see run.c */
    Database *databases;    /* NULL while only number 0 has been used */
    Statistics *statistics; /* or NULL */
    GList *monitors;        /* of Client */
    Keyspace *first_keyspace;
    unsigned database;

    GQueue clients;
    uint64_t clients_ever, clients_before_reset;
    size_t blocked_clients;
    uint64_t commands;
    size_t copied_bytes; /* by the COPY of restricted clients */
};

typedef struct {
    bool open;               /* between MULTI and EXEC */
    bool refused;            /* a command could not be queued */
    bool executing;          /* nothing blocks meanwhile */
    bool is_weighed;         /* a queued command might add data */
    bool grows;              /* and the transaction could still run when that was queued */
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
    unsigned database;
    bool restricted;
    bool is_in_script; /* the running command is one that its script sent */
    bool resp3;
    bool closing;
    bool waited_for_key;
    Profile profile;
    GTree *topics[TOPIC_KINDS]; /* see pubsub.c */
    size_t subscriptions;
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

/* The reply that begins at this byte of the inbox, without its elements. There must be one. */
static inline ReplyItem client_reply_from(const Client *client, size_t start) {
    return reply_next(&(Str){client->inbox->str + start, client->inbox->len - start});
}

/* Has server_poll return the client, because something was put in its inbox unasked. */
static inline void client_notify(Client *client) {
    if (client->notified_link.data) return;
    client->notified_link.data = client;
    g_queue_push_tail_link(&client->server->notified, &client->notified_link);
}

/* Where to append a message for the client, which is told of it. One that it sends itself must wait
 * for the end of its reply. */
static inline GString *client_mailbox(Client *client, const Client *sender) {
    client_notify(client);
    if (client != sender) return client->inbox;
    if (!client->own_messages) client->own_messages = g_string_new(NULL);
    return client->own_messages;
}
