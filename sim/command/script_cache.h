/* The scripts that a server knows, by their SHA-1. They are in no snapshot and no log, so a restart
 * forgets them. */
#pragma once

#include "command/script/engine.h"

/* What a script's first line may declare, as in "#!lua flags=no-writes". */
typedef struct {
    bool is_declared; /* it has such a line */
    bool no_writes, allows_oom;
} ScriptFlags;

typedef struct {
    char sha[SHA_LENGTH + 1];
    ScriptFlags flags;
    GList recent;   /* has data if only EVAL brought the script, which may then be evicted */
    Str body, code; /* as it was written, and compiled */
} Script;

typedef struct {
    GHashTable *by_sha;
    GQueue evictable; /* the one that was used longest ago comes first */
    uint64_t random;  /* the state of math.random */
} ScriptCache;

ScriptCache *script_cache_new(void);
void script_cache_free(ScriptCache *cache);
void script_cache_flush(ScriptCache *cache);

/* In any case. NULL if there is none. */
Script *script_cache_find(const ScriptCache *cache, Str sha);
/* One that is `evictable` may push out the one that was used longest ago. */
Script *script_cache_add(ScriptCache *cache, const char *sha, ScriptFlags flags, Str body, Str code,
                         bool evictable);
void script_cache_note_use(ScriptCache *cache, Script *script);
