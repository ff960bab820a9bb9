#include "lua/repeatable.h"

#include "lua/budget.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

/* From outside its own file, Lua calls luaS_hash only to make a new state's seed. */
unsigned int __wrap_luaS_hash(G_GNUC_UNUSED const char *text, G_GNUC_UNUSED size_t length,
                              G_GNUC_UNUSED unsigned int seed) {
    return 0x5eed;
}

const void *__real_lua_topointer(lua_State *L, int index);

/* The place within the arena. A bare C function, such as the one that ipairs returns, has none. */
const void *__wrap_lua_topointer(lua_State *L, int index) {
    uintptr_t address = (uintptr_t)__real_lua_topointer(L, index);
    bool is_bare = address && address == (uintptr_t)lua_tocfunction(L, index);
    return (const void *)(is_bare ? 1 : address & UINT32_MAX);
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

int repeatable_sort(lua_State *L) {
    luaL_checktype(L, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(L, COMPARATOR)) luaL_checktype(L, COMPARATOR, LUA_TFUNCTION);
    lua_Integer length = luaL_len(L, LIST);
    luaL_argcheck(L, length < INT_MAX, LIST, "array too big");
    lua_settop(L, COMPARATOR);
    lua_newtable(L);
    if (length > 1) sort_range(L, 1, length + 1);
    return 0;
}
