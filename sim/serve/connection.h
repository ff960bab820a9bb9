/* One client's socket and the actor behind it: requests in, commands to the world, replies out.
 * Nothing here waits, so a slow or hostile client holds up nobody else. */
#pragma once

#include "command/resp.h"
#include "world/world.h"

typedef struct {
    int socket;
    Actor *actor; /* NULL once no more commands will be taken: only the output is left to send */
    RespParser parser;
    GString *input, *output;
    size_t taken_bytes, sent_bytes; /* how much of each is done with */
    bool resp3;
    bool disconnected; /* by the world: a crash, a restart, QUIT or CLIENT KILL */

    GQueue *due;      /* the connection puts itself here when the world has news for it */
    GList due_link;   /* its data is NULL while it is not there */
    uint32_t watched; /* the listener's note of the events it asked for */
} Connection;

/* Takes over the socket, which must not block. */
Connection *connection_new(int socket, Actor *actor, GQueue *due);
void connection_free(Connection *connection);

/* Reads what has arrived. */
void connection_receive(Connection *connection);
/* Passes on what the actor received, runs the requests that are complete, and sends as much as the
 * socket takes. It leaves the queue of those that are due. */
void connection_work(Connection *connection);

/* With neither, it is finished. */
bool connection_wants_input(const Connection *connection);
bool connection_has_output(const Connection *connection);
