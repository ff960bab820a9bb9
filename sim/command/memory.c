#include "command/memory.h"

/* An empty Redis takes about a megabyte. The model takes just enough that `maxmemory 1`, the usual
 * way to try out the error, leaves no room at all. */
enum { EMPTY_BYTES = 64 };

size_t memory_used(const Server *server) {
    const Keyspace *keyspace = server->first_keyspace;
    return EMPTY_BYTES + (server->config.max_memory ? keyspace_counted_bytes(keyspace)
                                                    : keyspace_bytes(keyspace));
}

/* A command changes only keys that it names, and to count a key again that it has not changed does
 * no harm. So there is no need to know which of its words are keys. */
void memory_after_write(const Call *call) {
    for (size_t i = 1; i < call->count; i++) keyspace_count(call->server->keyspace, call->words[i]);
}
