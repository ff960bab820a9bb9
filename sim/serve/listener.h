/* A world's door on the loopback interface. Each connection becomes an actor of the world. The
 * listener does its work whenever the default GMainContext is iterated; between two iterations its
 * owner may look at the world, send commands of its own, crash actors and advance the clock. */
#pragma once

#include "base/status.h"
#include "world/world.h"

#define LISTENER_HOST "127.0.0.1"
#define LISTENER_DEFAULT_PORT 6379

typedef struct Listener Listener;

/* Port 0 picks a free one. With `real_clock` the server's wall time is set to the machine's and
 * follows it; without, time passes only when someone advances it. NULL if the port cannot be had.
 */
Listener *listener_new(World *world, uint16_t port, bool real_clock, GError **error);
/* Closes every connection. The world must still exist. */
void listener_free(Listener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listener, listener_free)

uint16_t listener_port(const Listener *listener);
/* Brings the world's clock up to the machine's, if it follows that. Requests do so themselves. */
void listener_catch_up(Listener *listener);
