#include "command/memory.h"

size_t memory_used(const Server *server) {
    return server->config.max_memory ? keyspace_counted_bytes(server->keyspace)
                                     : keyspace_bytes(server->keyspace);
}

/* A command changes only keys that it names, and to count a key again that it has not changed does
 * no harm. So there is no need to know which of its words are keys. */
void memory_after_write(const Call *call) {
    for (size_t i = 1; i < call->count; i++) keyspace_count(call->server->keyspace, call->words[i]);
}
