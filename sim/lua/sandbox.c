#include "lua/sandbox.h"

#include <lualib.h>

#include "lua/api.h"
#include "lua/repeatable.h"

/* Names of stock Lua, or of the 5.1 in Redis, that are left out. They read as nil, so that a script
 * can test for them, as in `unpack or table.unpack`. */
static const char *const withheld[] = {
    "io",   "os",       "debug",      "package",        "require", "coroutine", "dofile",
    "load", "loadfile", "loadstring", "collectgarbage", "warn",    "unpack",    NULL};

static bool is_name_byte(char c) {
    return g_ascii_isalnum(c) || c == '_';
}

/* Whether the file has "NAME =" or "NAME, other =" as a statement, other than after "local". Such a
 * global may be read before it is set, as in `count = (count or 0) + 1`. */
static bool is_assigned(const Source *source, Str name) {
    const char *text = source->text;
    for (const char *at = text; (at = strstr(at, name.data)); at += name.length) {
        const char *start = at, *end = at + name.length;
        if ((at > text && (is_name_byte(at[-1]) || at[-1] == '.')) || is_name_byte(*end)) continue;
        end += strspn(end, " \t");
        if (*end == ',')
            while (is_name_byte(*end) || *end == ',' || *end == ' ') end++;
        while (start > text && (is_name_byte(start[-1]) || strchr(" \t,", start[-1]))) start--;
        g_autofree char *before = g_strndup(start, (size_t)(at - start));
        if (end[0] == '=' && end[1] != '=' && !strstr(before, "local ") && !strstr(before, "for "))
            return true;
    }
    return false;
}

/* Reading a name that was never given a value is nearly always a slip of the fingers. */
static int read_unknown_global(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING || lua_rawlen(L, 2) == 0) return 0;
    Str name = api_check_str(L, 2);
    int excused = lua_upvalueindex(1);
    if (lua_getfield(L, excused, name.data) != LUA_TNIL) return 0;

    const Source *source = vm_of(L)->program->source;
    budget_spend_instructions(L, (int64_t)source->length / 16);
    if (!g_strv_contains(withheld, name.data) && !is_assigned(source, name))
        return luaL_error(L, "'%s' is not declared", name.data);
    lua_pushboolean(L, true);
    lua_setfield(L, excused, name.data);
    return 0;
}

/* A finalizer would run at a time of the collector's choosing, and outside the budget. */
static int set_metatable(lua_State *L) {
    lua_pushliteral(L, "__gc");
    if (lua_istable(L, 2) && lua_rawget(L, 2) != LUA_TNIL)
        return luaL_error(L, "__gc is not available: a crash runs no clean-up code");
    lua_pop(L, 1);
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* As in api_add: a bare C function would hash by an address that differs between processes. */
static void enclose_functions(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        lua_CFunction function = lua_tocfunction(L, -1);
        if (!function) continue;
        lua_pushvalue(L, -2);
        lua_pushnil(L);
        lua_pushcclosure(L, function, 1);
        lua_rawset(L, -5);
    }
}

void sandbox_open(lua_State *L) {
    static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                         {LUA_STRLIBNAME, luaopen_string},
                                         {LUA_TABLIBNAME, luaopen_table},
                                         {LUA_MATHLIBNAME, luaopen_math},
                                         {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        enclose_functions(L);
        lua_pushnil(L);
        lua_setfield(L, -2, "dump");
        lua_pop(L, 1);
    }
    for (const char *const *name = withheld; *name; name++) {
        lua_pushnil(L);
        lua_setglobal(L, *name);
    }
    api_add(L, LUA_TABLIBNAME, (luaL_Reg[]){{"sort", repeatable_sort}, {NULL, NULL}});

    lua_getglobal(L, "setmetatable");
    lua_pushcclosure(L, set_metatable, 1);
    lua_setglobal(L, "setmetatable");

    lua_pushglobaltable(L);
    lua_createtable(L, 0, 1);
    lua_newtable(L);
    lua_pushcclosure(L, read_unknown_global, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}
