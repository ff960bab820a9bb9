/* Running one command, and what follows from a write. Every handler is called from here: for a
 * command that was just sent, one that EXEC had queued, and one that is tried again after blocking.
 */
#pragma once

#include "command/state.h"

/* Runs a command that has passed every check. Returns whether it changed data. */
bool client_run(Client *client, const Command *command, const Str *words, size_t count);
