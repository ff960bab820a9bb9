/* The sixteen databases of SELECT. Each has its own keys, waiters and watches.
 *
 * Nearly every server only ever uses number 0, and pays nothing for the rest: a handler sees just
 * the one that the server is in, which between commands is number 0. Only that one tells the
 * listener of its changes, so it is the one that stories, checks and the viewer know. */
#pragma once

#include "command/state.h"

/* What the server has put aside while it is in another. */
struct Database {
    Waiters *waiters;
    GHashTable *watched;
};

/* Puts the server in that database, and returns the one that it was in. */
unsigned database_enter(Server *server, unsigned number);

/* Visits each that exists, with the server in it. */
void databases_visit(Server *server, void (*visit)(Server *server, void *context), void *context);
