#include "lua/stack.h"

#include <math.h>

#include "base/limits.h"

void api_add(lua_State *L, const char *table, const luaL_Reg *functions) {
    lua_pushglobaltable(L);
    if (table) {
        lua_pushstring(L, table);
        if (lua_rawget(L, -2) == LUA_TNIL) {
            lua_newtable(L);
            lua_copy(L, -1, -2);
            lua_setglobal(L, table);
        }
        lua_remove(L, -2);
    }
    /* The upvalue gives each function a place in the arena: see repeatable.h. */
    lua_pushnil(L);
    luaL_setfuncs(L, functions, 1);
    lua_pop(L, 1);
}

int64_t api_check_ms(lua_State *L, int index) {
    double ms = ceil(luaL_checknumber(L, index));
    luaL_argcheck(L, ms <= (double)LIMIT_DURATION_MS, index,
                  SENTENCE("a duration is in milliseconds, and at most a hundred years"));
    return ms > 0 ? (int64_t)ms : 0;
}

/* Raising never returns, so the message must be in memory that someone else will free. */
static G_GNUC_NORETURN void raise_kept(lua_State *L, const char *advice) {
    vm_of(L)->advice = advice;
    luaL_error(L, "%s", vm_of(L)->raised->str);
    g_assert_not_reached();
}

void api_raise(lua_State *L, GError *error) {
    g_string_assign(vm_of(L)->raised, error->message);
    g_string_assign(vm_of(L)->raised_as_shown, error->message);
    g_error_free(error);
    raise_kept(L, NULL);
}

int api_raise_sentence(lua_State *L, const char *advice, const char *sentence,
                       const Place *places) {
    say_append_english(g_string_truncate(vm_of(L)->raised, 0), sentence, places);
    say_append(g_string_truncate(vm_of(L)->raised_as_shown, 0), sentence, places);
    raise_kept(L, advice);
}
