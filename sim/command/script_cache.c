#include "command/script_cache.h"

enum { MOST_EVICTABLE = 500 };

ScriptCache *script_cache_new(void) {
    ScriptCache *cache = g_new(ScriptCache, 1);
    *cache = (ScriptCache){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                           .random = 0x1234ABCD330E};
    return cache;
}

void script_cache_free(ScriptCache *cache) {
    g_hash_table_unref(cache->by_sha);
    g_free(cache);
}

void script_cache_flush(ScriptCache *cache) {
    g_hash_table_remove_all(cache->by_sha);
    g_queue_init(&cache->evictable);
}

Script *script_cache_find(const ScriptCache *cache, Str sha) {
    if (sha.length != SHA_LENGTH) return NULL;
    char small[SHA_LENGTH + 1] = "";
    for (size_t i = 0; i < SHA_LENGTH; i++) small[i] = g_ascii_tolower(sha.data[i]);
    return g_hash_table_lookup(cache->by_sha, small);
}

Script *script_cache_add(ScriptCache *cache, const char *sha, ScriptFlags flags, Str body, Str code,
                         bool evictable) {
    if (evictable && cache->evictable.length == MOST_EVICTABLE) {
        const Script *oldest = g_queue_pop_head_link(&cache->evictable)->data;
        g_hash_table_remove(cache->by_sha, oldest->sha);
    }
    Script *script = g_malloc(sizeof *script + code.length + body.length);
    *script = (Script){.flags = flags, .recent.data = evictable ? script : NULL};
    script->code = str_place(script + 1, code);
    script->body = str_place((char *)(script + 1) + code.length, body);
    memcpy(script->sha, sha, sizeof script->sha);
    g_hash_table_insert(cache->by_sha, script->sha, script);
    if (evictable) g_queue_push_tail_link(&cache->evictable, &script->recent);
    return script;
}

void script_cache_note_use(ScriptCache *cache, Script *script) {
    if (!script->recent.data) return;
    g_queue_unlink(&cache->evictable, &script->recent);
    g_queue_push_tail_link(&cache->evictable, &script->recent);
}
