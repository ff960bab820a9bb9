/* WATCH: whether a key has changed since a client began to watch it. */
#pragma once

#include "command/state.h"

void watch_key(Client *client, Str key);
void watch_forget(Client *client);
/* The key has changed: the next EXEC of whoever watches it will fail. */
void watch_touch(Server *server, Str key);
bool watch_is_tripped(const Transaction *transaction);
