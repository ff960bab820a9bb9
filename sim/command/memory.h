/* `maxmemory`, with the policy `noeviction`: while the data takes more than that, a command that
 * might add to it is refused. The test comes before the command, so the one that crosses the limit
 * succeeds. Reading, acknowledging, trimming and deleting always work. */
#pragma once

#include "command/state.h"

#define ERROR_OUT_OF_MEMORY "OOM command not allowed when used memory > 'maxmemory'."

/* Our estimate of what the data takes. */
size_t memory_used(const Server *server);

static inline bool memory_is_full(const Server *server) {
    return server->config.max_memory && memory_used(server) > server->config.max_memory;
}

/* Whether the command is one that might add data, and there is no room. */
static inline bool memory_refuses(const Server *server, const Command *command) {
    return command->flags & COMMAND_GROWS && memory_is_full(server);
}

/* While there is a limit, each write must be told of. */
void memory_after_write(const Call *call);
