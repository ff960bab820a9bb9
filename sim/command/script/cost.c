/* A function of Lua's library runs no instruction, however long it takes. Those whose work is more
 * than the memory that they allocate pay here, before they start. */
#include "base/pattern_cost.h"
#include "command/script/private.h"

/* Patterns. */

/* The first two arguments are a subject and a pattern, which in Lua 5.1 ends at a NUL. */
static Search search_of(lua_State *L) {
    return (Search){.subject = str_at(L, 1),
                    .pattern = str_of(str_at(L, 2).data),
                    .is_lua_5_1 = true,
                    .may_anchor = true,
                    .most_matches = 1,
                    .last_end = SIZE_MAX};
}

static void pay_for_search(lua_State *L, Search *search) {
    search->most_steps = engine_instructions_left();
    engine_spend(pattern_cost(search) + (int64_t)search->pattern.length / SCANNED_BYTES);
    /* Lua 5.1 would go on until the C stack overflowed. */
    if (search->is_too_deep) luaL_error(L, "pattern too complex");
}

static size_t start_of_search(lua_State *L) {
    lua_Integer position = luaL_optinteger(L, 3, 1), length = (lua_Integer)str_at(L, 1).length;
    if (position < 0) position += length + 1;
    return (size_t)CLAMP(position, 1, length + 1) - 1;
}

static int string_match(lua_State *L) {
    Search search = search_of(L);
    search.start = start_of_search(L);
    pay_for_search(L, &search);
    return call_original(L);
}

static int string_find(lua_State *L) {
    Str subject = str_at(L, 1), sought = str_at(L, 2);
    if (!lua_toboolean(L, 4) && strpbrk(sought.data, "^$*+?.([%-")) return string_match(L);
    engine_spend(
        plain_search_cost(subject, sought, start_of_search(L), engine_instructions_left()));
    return call_original(L);
}

static int string_gsub(lua_State *L) {
    Search search = search_of(L);
    search.most_matches = luaL_optint(L, 4, INT_MAX);
    pay_for_search(L, &search);
    if (lua_type(L, 3) == LUA_TSTRING)
        engine_spend(search.matches * (int64_t)(lua_objlen(L, 3) / 2));
    return call_original(L);
}

/* It pays for every match at once. */
static int string_gmatch(lua_State *L) {
    Search search = search_of(L);
    search.may_anchor = false;
    search.most_matches = INT64_MAX;
    pay_for_search(L, &search);
    return call_original(L);
}

/* Strings. */

static int string_rep(lua_State *L) {
    int64_t count = MAX(0, (int)lua_tointeger(L, 2));
    engine_spend(count * (int64_t)(str_at(L, 1).length + 1) / COPIED_BYTES);
    return call_original(L);
}

static int reads_arguments(lua_State *L) {
    size_t bytes = 0;
    for (int i = lua_gettop(L); i > 0; i--)
        bytes += SCANNED_BYTES + (lua_type(L, i) == LUA_TSTRING ? lua_objlen(L, i) : 0);
    engine_spend((int64_t)bytes / SCANNED_BYTES);
    return call_original(L);
}

static int pays_for_results(lua_State *L) {
    int results = call_original(L);
    engine_spend(results);
    return results;
}

/* The original finds its settings in the first upvalue, so here it is the second itself. */
static int converts_json(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) engine_spend((int64_t)lua_objlen(L, 1) / 2);
    lua_tocfunction(L, lua_upvalueindex(2))(L);
    if (lua_type(L, -1) == LUA_TSTRING) engine_spend((int64_t)lua_objlen(L, -1) / 2);
    return 1;
}

/* Has the cjson on top of the stack pay. */
static void wrap_json(lua_State *L) {
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "encode" : "decode";
        lua_getfield(L, -1, name);
        lua_getupvalue(L, -1, 1);
        lua_insert(L, -2);
        lua_pushcclosure(L, converts_json, 2);
        lua_setfield(L, -2, name);
    }
}

static int cjson_new(lua_State *L) {
    call_original(L);
    wrap_json(L);
    return 1;
}

/* Tables. */

static int64_t length_of_table(lua_State *L) {
    return lua_istable(L, 1) ? (int64_t)lua_objlen(L, 1) : 0;
}

static int walks_table(lua_State *L) {
    engine_spend(length_of_table(L));
    return call_original(L);
}

static int table_insert(lua_State *L) {
    environment_check_writable(L);
    if (lua_gettop(L) == 3) engine_spend(MAX(0, length_of_table(L) - luaL_checkint(L, 2)));
    return call_original(L);
}

static int table_remove(lua_State *L) {
    int64_t length = length_of_table(L), position = (int)lua_tointeger(L, 2);
    if (position > 0) engine_spend(MAX(0, length - position) / 2);
    return call_original(L);
}

static int table_sort(lua_State *L) {
    int64_t length = length_of_table(L);
    engine_spend(length * g_bit_storage((gulong)length));
    return call_original(L);
}

static int collectgarbage(lua_State *L) {
    engine_spend(lua_gc(L, LUA_GCCOUNT, 0) * INT64_C(1024) / COPIED_BYTES);
    return call_original(L);
}

/* In these two, Lua 5.1's own sums overflow on the largest arguments. */

static int unpack(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    int64_t first = luaL_optint(L, 2, 1), last = luaL_optint(L, 3, (int)lua_objlen(L, 1));
    if (last - first >= LUAI_MAXCSTACK) return luaL_error(L, "too many results to unpack");
    return pays_for_results(L);
}

static int bit_tohex(lua_State *L) {
    if (lua_isnumber(L, 2)) {
        lua_Number digits = lua_tonumber(L, 2);
        lua_pushnumber(L, digits < -8 ? -8 : digits < 8 ? digits : 8);
        lua_replace(L, 2);
    }
    return call_original(L);
}

void cost_install(lua_State *L) {
    static const struct {
        const char *library, *name;
        lua_CFunction function;
    } paying[] = {
        {"string", "find", string_find},
        {"string", "match", string_match},
        {"string", "gmatch", string_gmatch},
        {"string", "gfind", string_gmatch},
        {"string", "gsub", string_gsub},
        {"string", "rep", string_rep},
        {"string", "format", reads_arguments},
        {"string", "upper", reads_arguments},
        {"string", "lower", reads_arguments},
        {"string", "reverse", reads_arguments},
        {"string", "byte", pays_for_results},
        {"_G", "tonumber", reads_arguments},
        {"_G", "unpack", unpack},
        {"_G", "collectgarbage", collectgarbage},
        {"table", "concat", walks_table},
        {"table", "maxn", walks_table},
        {"table", "foreach", walks_table},
        {"table", "foreachi", walks_table},
        {"table", "insert", table_insert},
        {"table", "remove", table_remove},
        {"table", "sort", table_sort},
        {"cjson", "new", cjson_new},
        {"bit", "tohex", bit_tohex},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(paying); i++)
        wrap_function(L, paying[i].library, paying[i].name, paying[i].function);
    lua_getglobal(L, "cjson");
    wrap_json(L);
    lua_pop(L, 1);
}
