/* Lua as a driver of the world. A Lua actor is a coroutine, which yields whenever the world says
 * that it must wait, and which the world has resumed when the wait is over. */
#pragma once

#include "lua/stage.h"
#include "world/action.h"
#include "world/plan.h"

/* An actor that runs the program. It starts once the running process waits. */
Process *process_spawn(Stage *stage, const char *name, Program *program);
/* An actor on a coroutine that already holds a function and its arguments. It cannot restart. */
Process *process_adopt(Stage *stage, const char *name, lua_State *coroutine);
/* A process that does not drive its thread's actor. */
Process *process_new(Stage *stage, Thread *thread);

/* Runs one of the process's coroutines. True if it returned, false if it waits. */
bool process_resume(Process *process, lua_State *coroutine, int arguments);

/* The process that is running L. Raises a Lua error when there is none: a lab is being loaded or
 * judged. */
Process *process_of(lua_State *L);
/* The same for something about to wait, which is also charged to the budget and given its line. */
Process *process_acting(lua_State *L, const char *what);
/* Notes the line that L has reached, if anyone will look. */
void process_locate(Process *process, lua_State *L);

/* A C function that Lua called ends with one of these: `return process_sleep(L, 5)`. */

/* Goes on in `then`: at once if the world has said that the wait is over, or else when it is. */
static inline int process_then(lua_State *L, bool is_over, lua_KFunction then) {
    return is_over ? then(L, LUA_OK, 0) : lua_yieldk(L, 0, 0, then);
}
int process_return_nothing(lua_State *L, int status, lua_KContext context);
/* Returns nothing to Lua after `ms`. */
int process_sleep(lua_State *L, int64_t ms);
/* Returns nothing to Lua at once, unless the actor is held. */
int process_pass(lua_State *L);
