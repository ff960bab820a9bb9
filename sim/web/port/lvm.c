/* Lua's interpreter, with a quicker way to yield.
 *
 * Lua yields by a long jump, which in WebAssembly is an exception and takes longer than the command
 * that was waited for. But nearly always the only C functions to jump over are the interpreter and
 * lua_resume, and those can simply return. So lua_yieldk notes where the coroutine stands, makes it
 * look finished, and lua_resume puts it back. Any other yield is left to Lua. */
#define lvm_c
#define LUA_CORE
#include <lprefix.h>

#include <ldo.h>
#include <lstate.h>

int __real_lua_resume(lua_State *L, lua_State *from, int arguments, int *results);
int __real_lua_yieldk(lua_State *L, int results, lua_KContext context, lua_KFunction then);

/* The Lua function whose call of a C function is under way, or NULL. */
static const CallInfo *calling;

static struct {
    CallInfo *call; /* of the C function */
    __typeof__(((lua_State *)NULL)->top) top;
    int results_wanted;
} yielded;

/* Lua counts the C functions that it has entered. This is the count in lua_resume itself, which
 * differs between releases, and which ldo.c notes. */
unsigned calls_in_resume;

int __wrap_lua_yieldk(lua_State *L, int results, lua_KContext context, lua_KFunction then) {
    CallInfo *call = L->ci;
    if (results || L->nCcalls != calls_in_resume || isLua(call) || call->previous != calling)
        return __real_lua_yieldk(L, results, context, then);
    L->status = LUA_YIELD;
    call->u2.nyield = 0;
    call->u.c.k = then;
    call->u.c.ctx = context;
    yielded.call = call;
    yielded.top = L->top;
    yielded.results_wanted = call->nresults;
    call->nresults = 0; /* so that its return writes nothing to the stack */
    return 0;
}

int __wrap_lua_resume(lua_State *L, lua_State *from, int arguments, int *results) {
    calling = NULL;
    int status = __real_lua_resume(L, from, arguments, results);
    calling = NULL;
    if (status != LUA_OK || L->status != LUA_YIELD) return status;
    L->ci = yielded.call;
    L->ci->nresults = yielded.results_wanted;
    L->top = yielded.top;
    *results = 0;
    return LUA_YIELD;
}

#define CALL_OR_YIELD(call)                                                                        \
    ({                                                                                             \
        calling = L->ci;                                                                           \
        __typeof__(call) outcome = call;                                                           \
        calling = NULL;                                                                            \
        if (L->status == LUA_YIELD) {                                                              \
            L->ci = &L->base_ci;                                                                   \
            return;                                                                                \
        }                                                                                          \
        outcome;                                                                                   \
    })

#define luaD_precall(...) CALL_OR_YIELD(luaD_precall(__VA_ARGS__))
#define luaD_pretailcall(...) CALL_OR_YIELD(luaD_pretailcall(__VA_ARGS__))

#include <lvm.c>
