#include "lua/repeatable.h"

#include "base/os.h"
#include "lua/budget.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

/* From outside its own file, Lua calls luaS_hash only to make a new state's seed. */
unsigned int __wrap_luaS_hash(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED size_t length,
                              G_GNUC_UNUSED unsigned int seed) {
    return 0x5eed;
}

const void *__real_lua_topointer(lua_State *L, int index);

/* The place within the arena. */
const void *__wrap_lua_topointer(lua_State *L, int index) {
    return (const void *)(uintptr_t)os_region_place(__real_lua_topointer(L, index));
}

void *__real_luaS_new(lua_State *L, const char *text);
void *luaS_newlstr(lua_State *L, const char *text, size_t length);

/* Lua caches the strings that it makes from C's by their address. A short one exists only once
 * anyway. For a long one, a hit or a miss would decide where all later objects lie. */
void *__wrap_luaS_new(lua_State *L, const char *text) {
    enum { LONGEST_SHORT_STRING = 40 };
    size_t length = strlen(text);
    return length > LONGEST_SHORT_STRING ? luaS_newlstr(L, text, length) : __real_luaS_new(L, text);
}

/* NOLINTEND(bugprone-reserved-identifier) */

enum { LIST = 1, COMPARATOR, SPARE };

/* Whether the value on top of the stack sorts before the one below it. */
static bool top_is_less(lua_State *L) {
    if (lua_isnil(L, COMPARATOR)) return lua_compare(L, -1, -2, LUA_OPLT);
    lua_pushvalue(L, COMPARATOR);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, -4);
    lua_call(L, 2, 1);
    bool less = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return less;
}

static void sort_range(lua_State *L, lua_Integer first, lua_Integer end) {
    if (end - first < 2) return;
    lua_Integer middle = first + (end - first) / 2;
    sort_range(L, first, middle);
    sort_range(L, middle, end);
    budget_spend_instructions(L, end - first);

    lua_Integer left = 1, lefts = middle - first, right = middle;
    for (lua_Integer i = 0; i < lefts; i++) {
        lua_geti(L, LIST, first + i);
        lua_rawseti(L, SPARE, i + 1);
    }
    for (lua_Integer place = first; left <= lefts; place++) {
        lua_rawgeti(L, SPARE, left);
        bool takes_right = right < end && (lua_geti(L, LIST, right), top_is_less(L));
        if (!takes_right) lua_settop(L, SPARE + 1);
        lua_seti(L, LIST, place);
        lua_settop(L, SPARE);
        right += takes_right;
        left += !takes_right;
    }
}

static int stable_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, COMPARATOR)) luaL_checktype(L, COMPARATOR, LUA_TFUNCTION);
    lua_Integer length = luaL_len(L, LIST);
    luaL_argcheck(L, length < INT_MAX, LIST, "array too big");
    lua_settop(L, COMPARATOR);
    lua_newtable(L);
    if (length > 1) sort_range(L, 1, length + 1);
    return 0;
}

/* Pushes the C function at the index as a closure. */
static void push_placed(lua_State *L, int index) {
    lua_CFunction function = lua_tocfunction(L, index);
    lua_pushnil(L);
    lua_pushcclosure(L, function, 1);
}

void repeatable_place_functions(lua_State *L) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (!lua_iscfunction(L, -1)) continue;
        lua_pushvalue(L, -2);
        push_placed(L, -2);
        lua_rawset(L, -5);
    }
}

/* Stands for pairs, ipairs or utf8.codes, which is its first upvalue. The others are closures of
 * the iterators that it can return. pairs may yield in __pairs, and then returns what that did. */
static int return_placed_iterator(lua_State *L) {
    int results = lua_tocfunction(L, lua_upvalueindex(1))(L), first = lua_gettop(L) - results + 1;
    lua_CFunction iterator = lua_tocfunction(L, first);
    for (int i = 2; iterator && !lua_isnone(L, lua_upvalueindex(i)); i++)
        if (iterator == lua_tocfunction(L, lua_upvalueindex(i)))
            lua_copy(L, lua_upvalueindex(i), first);
    return results;
}

/* Pushes, as a closure, the iterator that the function at the index returns for an empty string. */
static void push_iterator(lua_State *L, int index, bool option) {
    lua_pushvalue(L, index);
    lua_pushliteral(L, "");
    lua_pushboolean(L, option);
    lua_call(L, 2, 1);
    push_placed(L, -1);
    lua_remove(L, -2);
}

void repeatable_install(lua_State *L) {
    api_add(L, "table", (luaL_Reg[]){{"sort", stable_sort}, {NULL, NULL}});
    int top = lua_gettop(L);

    lua_getglobal(L, "pairs");
    lua_getglobal(L, "next");
    lua_pushcclosure(L, return_placed_iterator, 2);
    lua_setglobal(L, "pairs");

    lua_getglobal(L, "ipairs");
    push_iterator(L, top + 1, false);
    lua_pushcclosure(L, return_placed_iterator, 2);
    lua_setglobal(L, "ipairs");

    lua_getglobal(L, "utf8");
    lua_getfield(L, -1, "codes");
    push_iterator(L, top + 2, false);
    push_iterator(L, top + 2, true);
    lua_pushcclosure(L, return_placed_iterator, 3);
    lua_setfield(L, -2, "codes");

    lua_pushliteral(L, "");
    lua_getmetatable(L, -1); /* its __add and so on let "1" + 1 work */
    repeatable_place_functions(L);
    lua_settop(L, top);
}
