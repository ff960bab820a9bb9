#include "lua/sandbox.h"

#include <lualib.h>

#include "lua/globals.h"
#include "lua/library_cost.h"
#include "lua/repeatable.h"

/* Names of stock Lua, or of the 5.1 in Redis, that are left out. They read as nil, so that a script
 * can test for them, as in `unpack or table.unpack`. */
static const char *const withheld[] = {
    "io",   "os",       "debug",      "package",        "require", "coroutine", "dofile",
    "load", "loadfile", "loadstring", "collectgarbage", "warn",    "unpack",    NULL};

/* A finalizer would run at a time of the collector's choosing, and outside the budget. */
static int set_metatable(lua_State *L) {
    lua_pushliteral(L, "__gc");
    if (lua_istable(L, 2) && lua_rawget(L, 2) != LUA_TNIL)
        return raise_in(L, "__gc is not available: a crash runs no clean-up code");
    lua_pop(L, 1);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void sandbox_open(lua_State *L) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        repeatable_place_functions(L);
        lua_pushnil(L);
        lua_setfield(L, -2, "dump");
        lua_pop(L, 1);
    }
    for (const char *const *name = withheld; *name; name++) {
        lua_pushnil(L);
        lua_setglobal(L, *name);
    }
    repeatable_install(L);
    library_cost_install(L);

    lua_getglobal(L, "setmetatable");
    lua_pushcclosure(L, set_metatable, 1);
    lua_setglobal(L, "setmetatable");
    globals_guard(L, withheld);
}
