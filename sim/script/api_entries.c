/* Readers of replies, so that nobody has to write reply[1][2][1][2]. */
#include "script/api.h"

static int type_at(lua_State *L, int table, lua_Integer index) {
    int type = lua_rawgeti(L, table, index);
    lua_pop(L, 1);
    return type;
}

/* Whether argument 1 is a list. A nil reply is none; an error reply from redis.pcall is raised. */
static bool check_reply(lua_State *L) {
    if (!lua_toboolean(L, 1) && !lua_isnone(L, 1)) return false;
    luaL_checktype(L, 1, LUA_TTABLE);
    if (lua_rawlen(L, 1) == 0 && lua_getfield(L, 1, "err") == LUA_TSTRING) lua_error(L);
    lua_settop(L, 1);
    return true;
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

static void copy_field(lua_State *L, int list, lua_Integer index, const char *name) {
    lua_rawgeti(L, list, index);
    lua_setfield(L, -2, name);
}

/* Replaces the raw entry on top of the stack, an ID alone or {id, fields, idle, count}. */
static void convert_entry(lua_State *L, int stream) {
    int raw = lua_gettop(L);
    lua_createtable(L, 0, stream ? 3 : 2);
    if (lua_istable(L, raw))
        lua_rawgeti(L, raw, 1);
    else
        lua_pushvalue(L, raw);
    if (lua_type(L, -1) != LUA_TSTRING) luaL_argerror(L, 1, "this reply does not hold entries");
    lua_setfield(L, -2, "id");
    if (stream) {
        lua_pushvalue(L, stream);
        lua_setfield(L, -2, "stream");
    }
    if (lua_istable(L, raw)) {
        int body = lua_rawgeti(L, raw, 2);
        if (body == LUA_TSTRING) luaL_argerror(L, 1, "for XPENDING's reply use redis.pending");
        if (body == LUA_TTABLE) {
            push_map(L, raw + 2);
            lua_setfield(L, raw + 1, "fields");
        }
        lua_pop(L, 1);
        if (lua_rawlen(L, raw) == 4) {
            copy_field(L, raw, 3, "idle");
            copy_field(L, raw, 4, "deliveries");
        }
    }
    lua_remove(L, raw);
}

enum { RESULT = 2 }; /* where the list being built stands on the stack */

static void add_entries(lua_State *L, int list, int stream) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, list),
                added = (lua_Integer)lua_rawlen(L, RESULT);
    for (lua_Integer i = 1; i <= length; i++) {
        lua_rawgeti(L, list, i);
        convert_entry(L, stream);
        lua_rawseti(L, RESULT, added + i);
    }
}

/* XREAD's items are {stream, entries}; an entry is {id, fields}, and its fields are strings. */
static bool is_by_stream(lua_State *L) {
    bool by_stream = lua_rawgeti(L, 1, 1) == LUA_TTABLE && lua_rawgeti(L, -1, 2) == LUA_TTABLE &&
                     type_at(L, -1, 1) != LUA_TSTRING;
    lua_settop(L, RESULT);
    return by_stream;
}

static int redis_entries(lua_State *L) {
    bool is_list = check_reply(L);
    lua_newtable(L);
    if (!is_list) return 1;
    if (type_at(L, 1, 1) == LUA_TSTRING && type_at(L, 1, 2) == LUA_TTABLE) { /* XAUTOCLAIM */
        lua_rawgeti(L, 1, 2);
        add_entries(L, RESULT + 1, 0);
    } else if (is_by_stream(L)) {
        for (lua_Integer i = 1; lua_rawgeti(L, 1, i) == LUA_TTABLE; i++) {
            lua_rawgeti(L, RESULT + 1, 1);
            if (lua_rawgeti(L, RESULT + 1, 2) == LUA_TTABLE) add_entries(L, RESULT + 3, RESULT + 2);
            lua_settop(L, RESULT);
        }
    } else {
        add_entries(L, 1, 0);
    }
    lua_settop(L, RESULT);
    return 1;
}

static int redis_pending(lua_State *L) {
    static const char *const names[] = {"id", "consumer", "idle", "deliveries"};
    bool is_list = check_reply(L);
    lua_newtable(L);
    for (lua_Integer i = 1; is_list && lua_rawgeti(L, 1, i) != LUA_TNIL; i++) {
        if (!lua_istable(L, -1) || type_at(L, -1, 3) != LUA_TNUMBER)
            return luaL_argerror(L, 1, "it reads XPENDING with a range: key, group, -, +, count");
        lua_createtable(L, 0, G_N_ELEMENTS(names));
        for (int field = 0; field < (int)G_N_ELEMENTS(names); field++)
            copy_field(L, RESULT + 1, field + 1, names[field]);
        lua_rawseti(L, RESULT, i);
        lua_pop(L, 1);
    }
    lua_settop(L, RESULT);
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
        luaL_argcheck(L, lua_type(L, -2) == LUA_TSTRING, 1, "field names must be strings");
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
    luaL_argcheck(L, id_parse(api_check_str(L, index), 0, &id), index, "not a stream ID");
    return id;
}

static int redis_compare(lua_State *L) {
    lua_pushinteger(L, id_compare(check_id(L, 1), check_id(L, 2)));
    return 1;
}

void api_open_entries(lua_State *L) {
    api_add(L, "redis",
            (luaL_Reg[]){{"entries", redis_entries},
                         {"pending", redis_pending},
                         {"map", redis_map},
                         {"flatten", redis_flatten},
                         {"compare", redis_compare},
                         {NULL, NULL}});
}
