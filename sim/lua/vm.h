/* A Vm is one Lua state, in an arena of its own. It is booted once, and after that only put back as
 * it was then. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "base/arena.h"

typedef struct Stage Stage;
typedef struct Program Program;

typedef struct {
    Program *program;
    Arena *arena;
    lua_State *state;
    lua_State *thread;  /* holds what to start; NULL until the boot has succeeded */
    Stage *stage;       /* where it is in use */
    Usage *usage;       /* the arena's */
    int64_t held_bytes; /* how much of the arena the world has been told of */

    /* The last error that C raised here, and what to advise if nothing catches it, or NULL. */
    GString *raised;          /* in English, since the program may catch it */
    GString *raised_as_shown; /* in the reader's language */
    const char *advice;
} Vm;

static inline Vm *vm_of(lua_State *L) {
    return *(Vm **)lua_getextraspace(L);
}
