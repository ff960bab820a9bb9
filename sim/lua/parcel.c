#include "lua/parcel.h"

#include "base/limits.h"
#include "lua/api.h"

enum { MOST_DEPTH = 100, STACK_PER_LEVEL = 6 };

typedef enum {
    TAG_NIL,
    TAG_FALSE,
    TAG_TRUE,
    TAG_INTEGER,
    TAG_FLOAT,
    TAG_STRING,
    TAG_TABLE, /* its size, keys and values, then in a fork its metatable */
    /* Only in a fork, where tables, functions and upvalues are numbered as they first appear. */
    TAG_FORK,
    TAG_LUA_FUNCTION, /* its code, then its upvalues */
    TAG_C_FUNCTION,
    TAG_SEEN,
    TAG_SHARED_UPVALUE, /* the number of a function, and which of that one's upvalues it is */
} Tag;

typedef struct {
    lua_State *L;
    GString *out;
    Str rest;
    int seen; /* in a fork, the stack index of the table of numbered things; else 0 */
    lua_Integer numbered;
} Porter;

static void put(Porter *porter, Tag tag, const void *bytes, size_t length) {
    *buffer_extend(porter->out, 1) = (char)tag;
    buffer_add(porter->out, bytes, length);
}

static void put_integer(Porter *porter, Tag tag, lua_Integer number) {
    put(porter, tag, &number, sizeof number);
}

static void pack(Porter *porter, int index, int depth);

static void pack_top(Porter *porter, int depth) {
    pack(porter, lua_gettop(porter->L), depth + 1);
    lua_pop(porter->L, 1);
}

static void pack_table(Porter *porter, int index, int depth) {
    lua_State *L = porter->L;
    lua_Integer size = 0;
    put_integer(porter, TAG_TABLE, size);
    size_t size_at = porter->out->len - sizeof size;
    for (lua_pushnil(L); lua_next(L, index); size++) {
        pack(porter, lua_gettop(L) - 1, depth + 1);
        pack_top(porter, depth);
    }
    memcpy(porter->out->str + size_at, &size, sizeof size);
    if (!porter->seen) return;
    if (!lua_getmetatable(L, index)) lua_pushnil(L);
    pack_top(porter, depth);
}

static int write_code(G_GNUC_UNUSED lua_State *L, const void *bytes, size_t length, void *out) {
    buffer_add(out, bytes, length);
    return 0;
}

static void pack_function(Porter *porter, int index, int depth) {
    lua_State *L = porter->L;
    lua_Integer number = porter->numbered, upvalues = 0;
    for (; lua_getupvalue(L, index, (int)upvalues + 1); lua_pop(L, 1)) upvalues++;
    lua_CFunction code = lua_tocfunction(L, index);
    put_integer(porter, code ? TAG_C_FUNCTION : TAG_LUA_FUNCTION, upvalues);
    if (code) {
        buffer_add(porter->out, &code, sizeof code);
    } else {
        lua_Integer length = 0;
        buffer_add(porter->out, &length, sizeof length);
        size_t start = porter->out->len;
        lua_pushvalue(L, index);
        lua_dump(L, write_code, porter->out, false);
        lua_pop(L, 1);
        length = (lua_Integer)(porter->out->len - start);
        memcpy(porter->out->str + start - sizeof length, &length, sizeof length);
    }
    for (int i = 1; i <= upvalues; i++) {
        const void *identity = lua_upvalueid(L, index, i);
        if (lua_rawgetp(L, porter->seen, identity) != LUA_TNIL) {
            put_integer(porter, TAG_SHARED_UPVALUE, lua_tointeger(L, -1));
        } else {
            lua_pushinteger(L, number << 8 | i);
            lua_rawsetp(L, porter->seen, identity);
            lua_getupvalue(L, index, i);
            pack_top(porter, depth);
        }
        lua_pop(L, 1);
    }
}

/* Packs a table or function by its number if it has one; else gives it one. */
static bool pack_as_seen(Porter *porter, int index) {
    lua_State *L = porter->L;
    lua_pushvalue(L, index);
    bool seen = lua_rawget(L, porter->seen) != LUA_TNIL;
    if (seen) {
        put_integer(porter, TAG_SEEN, lua_tointeger(L, -1));
    } else {
        lua_pushvalue(L, index);
        lua_pushinteger(L, ++porter->numbered);
        lua_rawset(L, porter->seen);
    }
    lua_pop(L, 1);
    return seen;
}

static void pack(Porter *porter, int index, int depth) {
    lua_State *L = porter->L;
    int type = lua_type(L, index);
    Str text = {0};
    if (type == LUA_TSTRING) text.data = lua_tolstring(L, index, &text.length);
    size_t limit = porter->seen ? LIMIT_SCRIPT_BYTES : LIMIT_SERVICE_BYTES;
    if (depth > MOST_DEPTH) luaL_error(L, "these tables nest too deeply to be copied");
    if (porter->out->len + text.length > limit)
        luaL_error(L, "this is too much to copy: the limit is %d MiB", (int)(limit / MIB));

    if (type == LUA_TNIL) {
        put(porter, TAG_NIL, NULL, 0);
    } else if (type == LUA_TBOOLEAN) {
        put(porter, lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE, NULL, 0);
    } else if (type == LUA_TSTRING) {
        put_integer(porter, TAG_STRING, (lua_Integer)text.length);
        buffer_add(porter->out, text.data, text.length);
    } else if (lua_isinteger(L, index)) {
        put_integer(porter, TAG_INTEGER, lua_tointeger(L, index));
    } else if (type == LUA_TNUMBER) {
        put(porter, TAG_FLOAT, &(lua_Number){lua_tonumber(L, index)}, sizeof(lua_Number));
    } else if (type != LUA_TTABLE && (type != LUA_TFUNCTION || !porter->seen)) {
        luaL_error(L, "a %s cannot be passed here: only strings, numbers, booleans and tables",
                   lua_typename(L, type));
    } else {
        luaL_checkstack(L, STACK_PER_LEVEL, NULL);
        if (porter->seen && pack_as_seen(porter, index)) return;
        (type == LUA_TTABLE ? pack_table : pack_function)(porter, index, depth);
    }
}

void parcel_pack_data(lua_State *L, int first, GString *parcel) {
    Porter porter = {.L = L, .out = parcel};
    for (int i = first, last = lua_gettop(L); i <= last; i++) pack(&porter, i, 0);
}

void parcel_pack_fork(lua_State *L, int first, GString *parcel) {
    int last = lua_gettop(L);
    lua_newtable(L);
    Porter porter = {.L = L, .out = parcel, .seen = last + 1};
    put(&porter, TAG_FORK, NULL, 0);
    /* The globals are number 1. The libraries among them are copied like any other table. */
    lua_pushglobaltable(L);
    pack_as_seen(&porter, last + 2);
    pack_table(&porter, last + 2, 0);
    for (int i = first; i <= last; i++) pack(&porter, i, 0);
    lua_settop(L, last);
}

static const char *take(Porter *porter, size_t length) {
    porter->rest.data += length;
    porter->rest.length -= length;
    return porter->rest.data - length;
}

static lua_Integer take_integer(Porter *porter) {
    lua_Integer number;
    memcpy(&number, take(porter, sizeof number), sizeof number);
    return number;
}

static void unpack(Porter *porter);

static void number_top(Porter *porter) {
    if (!porter->seen) return;
    lua_pushvalue(porter->L, -1);
    lua_rawseti(porter->L, porter->seen, ++porter->numbered);
}

static void fill_table(Porter *porter, lua_Integer size) {
    number_top(porter);
    for (; size > 0; size--) {
        unpack(porter);
        unpack(porter);
        lua_rawset(porter->L, -3);
    }
    if (!porter->seen) return;
    unpack(porter);
    lua_setmetatable(porter->L, -2);
}

static void unpack_function(Porter *porter, Tag tag) {
    lua_State *L = porter->L;
    int upvalues = (int)take_integer(porter);
    if (tag == TAG_C_FUNCTION) {
        lua_CFunction code;
        memcpy(&code, take(porter, sizeof code), sizeof code);
        lua_settop(L, lua_gettop(L) + upvalues);
        lua_pushcclosure(L, code, upvalues);
    } else {
        size_t length = (size_t)take_integer(porter);
        if (luaL_loadbufferx(L, take(porter, length), length, "=", "b") != LUA_OK) lua_error(L);
    }
    number_top(porter);
    for (int i = 1; i <= upvalues; i++) {
        if (porter->rest.data[0] != TAG_SHARED_UPVALUE) {
            unpack(porter);
            lua_setupvalue(L, -2, i);
            continue;
        }
        take(porter, 1);
        lua_Integer shared = take_integer(porter);
        lua_rawgeti(L, porter->seen, shared >> 8);
        lua_upvaluejoin(L, -2, i, -1, (int)(shared & 0xff));
        lua_pop(L, 1);
    }
}

static void unpack(Porter *porter) {
    lua_State *L = porter->L;
    Tag tag = (Tag)*take(porter, 1);
    if (tag >= TAG_TABLE) luaL_checkstack(L, STACK_PER_LEVEL, NULL);
    lua_Number number;
    lua_Integer size;
    switch (tag) {
    case TAG_NIL: lua_pushnil(L); break;
    case TAG_FALSE:
    case TAG_TRUE: lua_pushboolean(L, tag == TAG_TRUE); break;
    case TAG_INTEGER: lua_pushinteger(L, take_integer(porter)); break;
    case TAG_FLOAT:
        memcpy(&number, take(porter, sizeof number), sizeof number);
        lua_pushnumber(L, number);
        break;
    case TAG_STRING:
        size = take_integer(porter);
        lua_pushlstring(L, take(porter, (size_t)size), (size_t)size);
        break;
    case TAG_TABLE:
        size = take_integer(porter);
        lua_createtable(L, 0, (int)size);
        fill_table(porter, size);
        break;
    case TAG_SEEN: lua_rawgeti(L, porter->seen, take_integer(porter)); break;
    default: unpack_function(porter, tag);
    }
}

int parcel_unpack(lua_State *L, Str parcel) {
    Porter porter = {.L = L, .rest = parcel};
    if (parcel.length && parcel.data[0] == TAG_FORK) {
        take(&porter, 2); /* and the globals' TAG_TABLE */
        lua_newtable(L);
        porter.seen = lua_gettop(L);
        lua_pushglobaltable(L);
        fill_table(&porter, take_integer(&porter));
        lua_pop(L, 1);
    }
    int count = 0;
    for (; porter.rest.length; count++) {
        luaL_checkstack(L, STACK_PER_LEVEL, NULL);
        unpack(&porter);
    }
    if (porter.seen) lua_remove(L, porter.seen);
    return count;
}
