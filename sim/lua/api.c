#include "lua/api.h"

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
    /* With an upvalue a function lives in the arena, so its address is the same in every run. */
    lua_pushnil(L);
    luaL_setfuncs(L, functions, 1);
    lua_pop(L, 1);
}

int64_t api_check_ms(lua_State *L, int index) {
    double ms = ceil(luaL_checknumber(L, index));
    luaL_argcheck(L, ms <= (double)LIMIT_DURATION_MS, index,
                  "a duration is in milliseconds, and at most a hundred years");
    return ms > 0 ? (int64_t)ms : 0;
}

void api_raise(lua_State *L, GError *error) {
    GString *message = g_string_assign(vm_of(L)->stage->scratch, error->message);
    g_error_free(error);
    luaL_error(L, "%s", message->str);
    g_assert_not_reached();
}

int api_raise_sentence(lua_State *L, const char *sentence, const Place *places) {
    GError *error = NULL;
    status_set(&error, STATUS_WRONG, sentence, places);
    api_raise(L, error);
}
