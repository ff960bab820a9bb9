/* How a server tells what goes on inside a script. `owner` is that of the client that sent it. None
 * of these may use the server, except to look. */
#pragma once

#include "command/script/engine.h"

typedef struct {
    void (*begins)(void *owner);
    /* One of its commands has run, or was refused. False stops the script, for lack of memory. */
    bool (*sent)(void *owner, const Str *words, size_t count, Str reply, bool wrote);
    /* It has been compiled, or has run. */
    void (*worked)(void *owner, int64_t instructions, ScriptEnd end);
} ScriptListener;
