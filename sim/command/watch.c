/* A watched key has a version that each change raises, and a watcher remembers the one it saw. So a
 * change costs the same however many clients watch. */
#include "command/watch.h"

typedef struct {
    Str key;
    size_t version, watchers;
    GHashTable *table; /* that of its database */
} WatchedKey;

void watch_touch(Server *server, Str key) {
    WatchedKey *watched = server->watched ? g_hash_table_lookup(server->watched, &key) : NULL;
    if (watched) watched->version++;
}

void watch_key(Client *client, Str key) {
    Server *server = client->server;
    Transaction *transaction = &client->transaction;
    if (!server->watched)
        server->watched = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, g_free);
    if (!transaction->watches) transaction->watches = g_hash_table_new(NULL, NULL);

    WatchedKey *watched = g_hash_table_lookup(server->watched, &key);
    if (!watched) {
        watched = g_malloc(sizeof *watched + key.length);
        *watched = (WatchedKey){.key = str_place(watched + 1, key), .table = server->watched};
        g_hash_table_insert(server->watched, &watched->key, watched);
    }
    if (g_hash_table_contains(transaction->watches, watched)) return;
    g_hash_table_insert(transaction->watches, watched, GSIZE_TO_POINTER(watched->version));
    watched->watchers++;
}

static void release(gpointer key, G_GNUC_UNUSED gpointer version, G_GNUC_UNUSED gpointer context) {
    WatchedKey *watched = key;
    if (--watched->watchers == 0) g_hash_table_remove(watched->table, &watched->key);
}

void watch_forget(Client *client) {
    g_autoptr(GHashTable) watches = g_steal_pointer(&client->transaction.watches);
    if (watches) g_hash_table_foreach(watches, release, NULL);
}

bool watch_is_tripped(const Transaction *transaction) {
    GHashTableIter at;
    if (!transaction->watches) return false;
    g_hash_table_iter_init(&at, transaction->watches);
    for (gpointer watched, version; g_hash_table_iter_next(&at, &watched, &version);)
        if (((WatchedKey *)watched)->version != GPOINTER_TO_SIZE(version)) return true;
    return false;
}
