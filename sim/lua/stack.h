/* Helpers for the C functions that Lua calls: arguments, results and errors. */
#pragma once

#include "base/status.h"
#include "lua/vm.h"

/* Adds functions to the global table of that name, made if need be; NULL is the globals. */
void api_add(lua_State *L, const char *table, const luaL_Reg *functions);

static inline void api_push(lua_State *L, Str text) {
    lua_pushlstring(L, text.data, text.length);
}

static inline Str api_check_str(lua_State *L, int index) {
    Str text;
    text.data = luaL_checklstring(L, index, &text.length);
    return text;
}

/* Empty if the argument is nil. */
static inline Str api_opt_str(lua_State *L, int index) {
    return lua_isnoneornil(L, index) ? STR("") : api_check_str(L, index);
}

/* A duration in milliseconds. A fraction is rounded up. */
int64_t api_check_ms(lua_State *L, int index);

/* Raises the error's message as a Lua error, and frees it. */
G_GNUC_NORETURN void api_raise(lua_State *L, GError *error);

/* raise_in(L, sentence, places...) raises a Lua error, as luaL_error does. With raise_with_advice,
 * the advice is shown below it if nothing catches it. */
#define raise_in(L, ...) raise_with_advice(L, NULL, __VA_ARGS__)
#define raise_with_advice(L, advice, ...)                                                          \
    api_raise_sentence(L, advice, SENTENCE_AND_PLACES(__VA_ARGS__))
G_GNUC_NORETURN int api_raise_sentence(lua_State *L, const char *advice, const char *sentence,
                                       const Place *places);
