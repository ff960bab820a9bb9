/* The globals that Redis gives a script: no files, no clock, no way to load compiled code, and
 * nothing that it can change. */
#include "command/script/private.h"

int luaopen_cjson(lua_State *L);
int luaopen_bit(lua_State *L);

#define READ_ONLY "Attempt to modify a readonly table"

/* Read-only tables. Redis has changed Lua to get them. Here each is an empty table that stands for
 * the real one, and the functions that ignore metatables are taught to look behind it. */

/* In the registry: the real table for each that stands for one. */
static const char real_tables[] = "real tables";

bool environment_push_real(lua_State *L, int index) {
    lua_getfield(L, LUA_REGISTRYINDEX, real_tables);
    lua_pushvalue(L, index);
    lua_rawget(L, -2);
    lua_remove(L, -2);
    return !lua_isnil(L, -1);
}

void environment_push_globals(lua_State *L) {
    environment_push_real(L, LUA_GLOBALSINDEX);
}

static int refuse_assignment(lua_State *L) {
    return luaL_error(L, READ_ONLY);
}

/* Replaces the table on top of the stack with one that stands for it. */
static void make_read_only(lua_State *L) {
    int real = lua_gettop(L), stand_in = real + 1;
    lua_newtable(L);
    lua_createtable(L, 0, 2);
    lua_pushvalue(L, real);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, refuse_assignment);
    lua_setfield(L, -2, "__newindex");
    lua_setmetatable(L, stand_in);

    lua_getfield(L, LUA_REGISTRYINDEX, real_tables);
    lua_pushvalue(L, stand_in);
    lua_pushvalue(L, real);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    lua_replace(L, real);
}

static int reads_table(lua_State *L) {
    if (lua_istable(L, 1) && environment_push_real(L, 1))
        lua_replace(L, 1);
    else if (lua_istable(L, 1))
        lua_pop(L, 1);
    return call_original(L);
}

void environment_check_writable(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    if (environment_push_real(L, 1)) {
        lua_pushliteral(L, READ_ONLY);
        lua_error(L);
    }
    lua_pop(L, 1);
}

static int changes_table(lua_State *L) {
    environment_check_writable(L);
    return call_original(L);
}

/* Its upvalue is our `next`. */
static int pairs(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_pushnil(L);
    return 3;
}

/* A read-only table shows the metatable of the real one, and what it shows is read-only too. */
static int getmetatable(lua_State *L) {
    bool is_guarded = lua_type(L, 1) == LUA_TSTRING;
    if (lua_istable(L, 1) && environment_push_real(L, 1)) {
        lua_replace(L, 1);
        is_guarded = true;
    }
    call_original(L);
    if (is_guarded && lua_istable(L, -1)) make_read_only(L);
    return 1;
}

static int refuse_missing_global(lua_State *L) {
    if (!lua_isstring(L, 2))
        return luaL_error(L,
                          "Second argument to luaProtectedTableError must be a string or number");
    return luaL_error(L, "Script attempted to access nonexistent global variable '%s'",
                      lua_tostring(L, 2));
}

static void lock_globals(lua_State *L) {
    static const char *const libraries[] = {"string", "table", "math",  "coroutine", "os",
                                            "cjson",  "bit",   "redis", "struct",    "cmsgpack"};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        lua_getglobal(L, libraries[i]);
        make_read_only(L);
        lua_setglobal(L, libraries[i]);
    }
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    lua_newtable(L);
    lua_pushcfunction(L, refuse_missing_global);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    make_read_only(L);
    lua_pushvalue(L, -1);
    lua_setglobal(L, "_G");
    lua_replace(L, LUA_GLOBALSINDEX);
}

/* Loading. */

static int load_text(lua_State *L, Str text, const char *name) {
    if (engine_load_text(L, text, name) == 0) return 1;
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

static int loadstring(lua_State *L) {
    const char *text = luaL_checkstring(L, 1);
    return load_text(L, str_at(L, 1), luaL_optstring(L, 2, text));
}

static int load(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    const char *name = luaL_optstring(L, 2, "=(load)");
    for (lua_pushliteral(L, "");; lua_concat(L, 2)) {
        engine_spend(1);
        lua_pushvalue(L, 1);
        lua_call(L, 0, 1);
        if (str_at(L, -1).length == 0) return load_text(L, str_at(L, -2), name);
    }
}

/* Redis's pcall gives the text of an error from redis.call, not its table. */
static int pcall(lua_State *L) {
    int results = call_original(L);
    if (lua_toboolean(L, 1) || !lua_istable(L, 2)) return results;
    lua_getfield(L, 2, "err");
    if (lua_isstring(L, -1)) lua_replace(L, 2);
    lua_settop(L, 2);
    return 2;
}

/* What would differ from one run to the next. */

/* An address is shown as its place within the arena. */
static int tostring(lua_State *L) {
    luaL_checkany(L, 1);
    if (luaL_callmeta(L, 1, "__tostring")) return 1;
    if (!lua_topointer(L, 1)) return call_original(L);
    char place[sizeof "0x12345678"];
    g_snprintf(place, sizeof place, "0x%08x", (unsigned)(uintptr_t)lua_topointer(L, 1));
    lua_pushfstring(L, "%s: %s", luaL_typename(L, 1), place);
    return 1;
}

/* A hundred million instructions count as a second. */
static int os_clock(lua_State *L) {
    lua_pushnumber(L, (double)(engine_script()->budget->instructions + 1) / 1e8);
    return 1;
}

/* Redis's numbers are those of POSIX's lrand48. */
static int math_random(lua_State *L) {
    uint64_t *state = engine_script()->random;
    *state = (*state * 0x5DEECE66D + 11) & ((UINT64_C(1) << 48) - 1);
    double fraction = (double)((*state >> 17) % INT32_MAX) / INT32_MAX;
    int count = lua_gettop(L);
    if (count > 2) return luaL_error(L, "wrong number of arguments");
    if (count == 0) {
        lua_pushnumber(L, fraction);
        return 1;
    }
    int64_t low = count == 2 ? luaL_checkint(L, 1) : 1, high = luaL_checkint(L, count);
    luaL_argcheck(L, low <= high, count, "interval is empty");
    lua_pushinteger(L, low + (int64_t)(fraction * (double)(high - low + 1)));
    return 1;
}

static int math_randomseed(lua_State *L) {
    *engine_script()->random = (uint64_t)(uint32_t)luaL_checkint(L, 1) << 16 | 0x330E;
    return 0;
}

static void open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {{"_G", luaopen_base},       {"table", luaopen_table},
                                         {"string", luaopen_string}, {"math", luaopen_math},
                                         {"cjson", luaopen_cjson},   {"bit", luaopen_bit},
                                         {"struct", struct_open},    {"cmsgpack", msgpack_open}};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++) {
        lua_pushcfunction(L, libraries[i].func);
        lua_call(L, 0, 1);
        if (i > 0) lua_setglobal(L, libraries[i].name);
    }
    static const char *const withheld[] = {"dofile",  "loadfile", "print",
                                           "getfenv", "setfenv",  "newproxy"};
    for (size_t i = 0; i < G_N_ELEMENTS(withheld); i++) {
        lua_pushnil(L);
        lua_setglobal(L, withheld[i]);
    }
}

void environment_open(lua_State *L) {
    open_libraries(L);
    lua_newtable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, real_tables);
    luaL_register(L, "os", (luaL_Reg[]){{"clock", os_clock}, {0}});
    luaL_register(L, "math",
                  (luaL_Reg[]){{"random", math_random}, {"randomseed", math_randomseed}, {0}});
    lua_register(L, "loadstring", loadstring);
    lua_register(L, "load", load);
    wrap_function(L, "_G", "pcall", pcall);
    wrap_function(L, "_G", "tostring", tostring);
    wrap_function(L, "_G", "getmetatable", getmetatable);
    wrap_function(L, "_G", "next", reads_table);
    wrap_function(L, "_G", "rawget", reads_table);
    wrap_function(L, "_G", "rawset", changes_table);
    wrap_function(L, "_G", "setmetatable", changes_table);
    lua_getglobal(L, "next");
    lua_pushcclosure(L, pairs, 1);
    lua_setglobal(L, "pairs");
    cost_install(L);
    redis_table_open(L);
    lock_globals(L);
    lua_settop(L, 0);
}
