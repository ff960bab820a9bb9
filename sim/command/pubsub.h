/* Publish and subscribe. A channel stores nothing: a message goes to whoever is subscribed at that
 * moment, and is gone. */
#pragma once

#include "command/state.h"

/* How many channels or patterns are in one of a server's or a client's trees. */
size_t pubsub_count(GTree *topics);
/* Unsubscribes it from everything, with no reply. */
void pubsub_forget(Client *client);
/* What a client publishes to itself has to follow the reply that it is being given. The server
 * calls this once that reply is complete. */
void pubsub_deliver_own(Client *client);
