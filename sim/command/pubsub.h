/* Publish and subscribe. A channel stores nothing: a message goes to whoever is subscribed at that
 * moment, and is gone. */
#pragma once

#include "command/state.h"

/* How many channels the client is subscribed to. */
size_t pubsub_count(const Client *client);
/* Unsubscribes it from all of them, with no reply. */
void pubsub_forget(Client *client);
/* What a client publishes to itself has to follow the reply that it is being given. The server
 * calls this once that reply is complete. */
void pubsub_deliver_own(Client *client);
