#include "lua/api_entries.h"

#include "lua/budget.h"
#include "model/id.h"

/* The names of fields are upvalues of each function here, so that none has to be looked up. */
typedef enum { ID = 1, CONSUMER, IDLE, DELIVERIES, STREAM, FIELDS, ERR } FieldName;
static const char *const names[] = {"id",     "consumer", "idle", "deliveries",
                                    "stream", "fields",   "err"};

static void push_name(lua_State *L, FieldName name) {
    lua_pushvalue(L, lua_upvalueindex((int)name));
}

static int type_at(lua_State *L, int table, lua_Integer index) {
    int type = lua_rawgeti(L, table, index);
    lua_pop(L, 1);
    return type;
}

/* The length of argument 1. A nil reply is an empty list; an error reply from redis.pcall is
 * raised. */
static lua_Integer check_reply(lua_State *L) {
    int type = lua_type(L, 1);
    if (type == LUA_TNIL || (type == LUA_TBOOLEAN && !lua_toboolean(L, 1))) return 0;
    if (type != LUA_TTABLE) luaL_typeerror(L, 1, "table");
    lua_Integer length = (lua_Integer)lua_rawlen(L, 1);
    if (length == 0 && (push_name(L, ERR), lua_gettable(L, 1)) == LUA_TSTRING) lua_error(L);
    lua_settop(L, 1);
    return length;
}

/* Pushes {a = 1, b = 2} for the list {"a", 1, "b", 2}. */
static void push_map(lua_State *L, int list) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, list);
    lua_createtable(L, 0, (int)MIN(length / 2, 64));
    budget_spend_instructions(L, length);
    for (lua_Integer i = 1; i < length; i += 2) {
        lua_rawgeti(L, list, i);
        lua_rawgeti(L, list, i + 1);
        lua_rawset(L, -3);
    }
}

static void copy_field(lua_State *L, int list, lua_Integer index, FieldName name) {
    push_name(L, name);
    lua_rawgeti(L, list, index);
    lua_rawset(L, -3);
}

enum { RESULT = 2 }; /* where the list being built stands on the stack */

/* Pushes the entry for the raw one on top of the stack: an ID alone, or {id, fields, idle, count}.
 */
static void push_entry(lua_State *L, int raw, bool is_list, int stream) {
    bool has_past = is_list && lua_rawlen(L, raw) == 4;
    lua_createtable(L, 0, 2 + (stream != 0) + 2 * has_past);
    push_name(L, ID);
    if (!is_list) lua_pushvalue(L, raw);
    if ((is_list ? lua_rawgeti(L, raw, 1) : lua_type(L, raw)) != LUA_TSTRING)
        luaL_argerror(L, 1, SENTENCE("this reply does not hold entries"));
    lua_rawset(L, -3);
    if (stream) {
        push_name(L, STREAM);
        lua_pushvalue(L, stream);
        lua_rawset(L, -3);
    }
    if (!is_list) return;
    if (has_past) {
        copy_field(L, raw, 3, IDLE);
        copy_field(L, raw, 4, DELIVERIES);
    }
    int body = lua_rawgeti(L, raw, 2);
    if (body == LUA_TSTRING)
        luaL_argerror(L, 1, SENTENCE("for XPENDING's reply use redis.pending"));
    if (body == LUA_TTABLE) {
        push_name(L, FIELDS);
        push_map(L, raw + 2);
        lua_rawset(L, raw + 1);
    }
    lua_settop(L, raw + 1);
}

/* Adds the entries of the list on top of the stack to the result, which it makes if need be. */
static void add_entries(lua_State *L, int list, int stream, lua_Integer *added) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, list);
    if (*added == 0) {
        lua_createtable(L, (int)MIN(length, INT_MAX), 0);
        lua_replace(L, RESULT);
    }
    for (lua_Integer i = 1; i <= length; i++) {
        push_entry(L, list + 1, lua_rawgeti(L, list, i) == LUA_TTABLE, stream);
        lua_rawseti(L, RESULT, ++*added);
        lua_settop(L, list);
    }
}

/* XREAD's items are {stream, entries}; an entry is {id, fields}, and its fields are strings. */
static int redis_entries(lua_State *L) {
    enum { ITEM = RESULT + 1, SECOND };
    if (check_reply(L) == 0) {
        lua_newtable(L);
        return 1;
    }
    lua_pushnil(L);
    lua_Integer added = 0;
    int first = lua_rawgeti(L, 1, 1);
    if (first == LUA_TSTRING && lua_rawgeti(L, 1, 2) == LUA_TTABLE) { /* XAUTOCLAIM */
        add_entries(L, SECOND, 0, &added);
    } else if (first == LUA_TTABLE && lua_rawgeti(L, ITEM, 2) == LUA_TTABLE &&
               type_at(L, SECOND, 1) != LUA_TSTRING) {
        lua_settop(L, RESULT);
        for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++) {
            lua_rawgeti(L, ITEM, 1);
            if (lua_rawgeti(L, ITEM, 2) == LUA_TTABLE) add_entries(L, ITEM + 2, ITEM + 1, &added);
            lua_settop(L, RESULT);
        }
    } else {
        lua_copy(L, 1, ITEM);
        lua_settop(L, ITEM);
        add_entries(L, ITEM, 0, &added);
    }
    lua_settop(L, RESULT);
    return 1;
}

static int redis_pending(lua_State *L) {
    lua_Integer length = check_reply(L);
    lua_createtable(L, (int)MIN(length, INT_MAX), 0);
    for (lua_Integer i = 1; i <= length; i++) {
        if (lua_rawgeti(L, 1, i) != LUA_TTABLE || type_at(L, -1, 3) != LUA_TNUMBER)
            return luaL_argerror(
                L, 1, SENTENCE("it reads XPENDING with a range: key, group, -, +, count"));
        lua_createtable(L, 0, DELIVERIES);
        for (FieldName name = ID; name <= DELIVERIES; name++) copy_field(L, RESULT + 1, name, name);
        lua_rawseti(L, RESULT, i);
        lua_pop(L, 1);
    }
    return 1;
}

static int redis_map(lua_State *L) {
    if (!check_reply(L)) {
        lua_newtable(L);
    } else if (type_at(L, 1, 1) != LUA_TTABLE) {
        push_map(L, 1);
    } else { /* XINFO GROUPS and CONSUMERS: a list of maps */
        lua_newtable(L);
        for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++) {
            push_map(L, RESULT + 1);
            lua_rawseti(L, RESULT, i);
            lua_pop(L, 1);
        }
        lua_settop(L, RESULT);
    }
    return 1;
}

/* Names in byte order, each followed by its value. */
static int redis_flatten(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    for (lua_pushnil(L); lua_next(L, 1);) {
        luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, 1,
                      SENTENCE("field names must be strings"));
        luaL_checkstack(L, 4, "too many fields");
        int key = lua_gettop(L) - 1, place = key;
        while (place > 2 && lua_compare(L, key, place - 2, LUA_OPLT)) place -= 2;
        budget_spend_instructions(L, key - place);
        lua_rotate(L, place, 2);
        lua_pushvalue(L, place);
    }
    return lua_gettop(L) - 1;
}

static StreamId check_id(lua_State *L, int index) {
    StreamId id = ID_MIN;
    luaL_argcheck(L, id_parse(api_check_str(L, index), 0, &id), index, SENTENCE("not a stream ID"));
    return id;
}

static int redis_compare(lua_State *L) {
    lua_pushinteger(L, id_compare(check_id(L, 1), check_id(L, 2)));
    return 1;
}

void api_open_entries(lua_State *L) {
    lua_getglobal(L, "redis");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) api_push(L, str_of(names[i]));
    luaL_setfuncs(L,
                  (luaL_Reg[]){{"entries", redis_entries},
                               {"pending", redis_pending},
                               {"map", redis_map},
                               {"flatten", redis_flatten},
                               {"compare", redis_compare},
                               {NULL, NULL}},
                  G_N_ELEMENTS(names));
    lua_pop(L, 1);
}
