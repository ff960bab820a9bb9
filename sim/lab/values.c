#include "lab/values.h"

#include <lauxlib.h>
#include <stdbool.h>

enum { DEEPEST = 16 };

static json_t *convert(lua_State *L, int index, int depth);

static json_t *convert_table(lua_State *L, int table, int depth) {
    if (depth == DEEPEST || !lua_checkstack(L, 4)) return NULL;
    lua_Integer length = (lua_Integer)lua_rawlen(L, table), keys = 0;
    json_auto_t *json = length ? json_array() : json_object();
    bool is_plain = true;
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(L, table, i);
        is_plain = is_plain && json_array_append_new(json, convert(L, -1, depth + 1)) == 0;
        lua_pop(L, 1);
    }
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1), keys++)
        if (!length)
            is_plain =
                is_plain && lua_type(L, -2) == LUA_TSTRING &&
                json_object_set_new(json, lua_tostring(L, -2), convert(L, -1, depth + 1)) == 0;
    return is_plain && (!length || keys == length) ? json_incref(json) : NULL;
}

static json_t *convert(lua_State *L, int index, int depth) {
    switch (lua_type(L, index)) {
    case LUA_TBOOLEAN: return json_boolean(lua_toboolean(L, index));
    case LUA_TSTRING: return json_string(lua_tostring(L, index));
    case LUA_TTABLE: return convert_table(L, lua_absindex(L, index), depth);
    case LUA_TNUMBER:
        return lua_isinteger(L, index) ? json_integer(lua_tointeger(L, index))
                                       : json_real(lua_tonumber(L, index));
    default: return NULL;
    }
}

json_t *values_from_lua(lua_State *L, int index) {
    return convert(L, index, 0);
}

static void push_table(lua_State *L, json_t *value) {
    lua_createtable(L, (int)json_array_size(value), (int)json_object_size(value));
    size_t index;
    const char *name;
    json_t *item;
    json_array_foreach(value, index, item) {
        values_push(L, item);
        lua_rawseti(L, -2, (lua_Integer)index + 1);
    }
    json_object_foreach(value, name, item) {
        values_push(L, item);
        lua_setfield(L, -2, name);
    }
}

void values_push(lua_State *L, const json_t *value) {
    luaL_checkstack(L, 3, NULL);
    switch (json_typeof(value)) {
    case JSON_STRING: lua_pushstring(L, json_string_value(value)); break;
    case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_ARRAY:
    case JSON_OBJECT: push_table(L, (json_t *)value); break;
    default: lua_pushboolean(L, json_is_true(value));
    }
}
