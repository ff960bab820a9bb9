#include "lua/serialise.h"

#include <math.h>

#include "base/limits.h"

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
} Copier;

static void put(Copier *copier, Tag tag, const void *bytes, size_t length) {
    *buffer_extend(copier->out, 1) = (char)tag;
    buffer_add(copier->out, bytes, length);
}

static void put_integer(Copier *copier, Tag tag, lua_Integer number) {
    put(copier, tag, &number, sizeof number);
}

static void pack(Copier *copier, int index, int depth);

static void pack_top(Copier *copier, int depth) {
    pack(copier, lua_gettop(copier->L), depth + 1);
    lua_pop(copier->L, 1);
}

static void pack_table(Copier *copier, int index, int depth) {
    lua_State *L = copier->L;
    lua_Integer size = 0;
    put_integer(copier, TAG_TABLE, size);
    size_t size_at = copier->out->len - sizeof size;
    for (lua_pushnil(L); lua_next(L, index); size++) {
        pack(copier, lua_gettop(L) - 1, depth + 1);
        pack_top(copier, depth);
    }
    memcpy(copier->out->str + size_at, &size, sizeof size);
    if (!copier->seen) return;
    if (!lua_getmetatable(L, index)) lua_pushnil(L);
    pack_top(copier, depth);
}

static int write_code(G_GNUC_UNUSED lua_State *L, const void *bytes, size_t length, void *out) {
    buffer_add(out, bytes, length);
    return 0;
}

static void pack_function(Copier *copier, int index, int depth) {
    lua_State *L = copier->L;
    lua_Integer number = copier->numbered, upvalues = 0;
    for (; lua_getupvalue(L, index, (int)upvalues + 1); lua_pop(L, 1)) upvalues++;
    lua_CFunction code = lua_tocfunction(L, index);
    put_integer(copier, code ? TAG_C_FUNCTION : TAG_LUA_FUNCTION, upvalues);
    if (code) {
        buffer_add(copier->out, &code, sizeof code);
    } else {
        lua_Integer length = 0;
        buffer_add(copier->out, &length, sizeof length);
        size_t start = copier->out->len;
        lua_pushvalue(L, index);
        lua_dump(L, write_code, copier->out, false);
        lua_pop(L, 1);
        length = (lua_Integer)(copier->out->len - start);
        memcpy(copier->out->str + start - sizeof length, &length, sizeof length);
    }
    for (int i = 1; i <= upvalues; i++) {
        const void *identity = lua_upvalueid(L, index, i);
        if (lua_rawgetp(L, copier->seen, identity) != LUA_TNIL) {
            put_integer(copier, TAG_SHARED_UPVALUE, lua_tointeger(L, -1));
        } else {
            lua_pushinteger(L, number << 8 | i);
            lua_rawsetp(L, copier->seen, identity);
            lua_getupvalue(L, index, i);
            pack_top(copier, depth);
        }
        lua_pop(L, 1);
    }
}

/* Packs a table or function by its number if it has one; else gives it one. */
static bool pack_as_seen(Copier *copier, int index) {
    lua_State *L = copier->L;
    lua_pushvalue(L, index);
    bool seen = lua_rawget(L, copier->seen) != LUA_TNIL;
    if (seen) {
        put_integer(copier, TAG_SEEN, lua_tointeger(L, -1));
    } else {
        lua_pushvalue(L, index);
        lua_pushinteger(L, ++copier->numbered);
        lua_rawset(L, copier->seen);
    }
    lua_pop(L, 1);
    return seen;
}

static void pack(Copier *copier, int index, int depth) {
    lua_State *L = copier->L;
    int type = lua_type(L, index);
    Str text = {0};
    if (type == LUA_TSTRING) text.data = lua_tolstring(L, index, &text.length);
    size_t limit = copier->seen ? LIMIT_SCRIPT_BYTES : LIMIT_SERVICE_BYTES;
    if (depth > MOST_DEPTH) raise_in(L, "these tables nest too deeply to be copied");
    if (copier->out->len + text.length > limit)
        raise_in(L, "this is too much to copy: the limit is {size} MiB", PLACE(size, limit / MIB));

    if (type == LUA_TNIL) {
        put(copier, TAG_NIL, NULL, 0);
    } else if (type == LUA_TBOOLEAN) {
        put(copier, lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE, NULL, 0);
    } else if (type == LUA_TSTRING) {
        put_integer(copier, TAG_STRING, (lua_Integer)text.length);
        buffer_add(copier->out, text.data, text.length);
    } else if (lua_isinteger(L, index)) {
        put_integer(copier, TAG_INTEGER, lua_tointeger(L, index));
    } else if (type == LUA_TNUMBER) {
        put(copier, TAG_FLOAT, &(lua_Number){lua_tonumber(L, index)}, sizeof(lua_Number));
    } else if (type != LUA_TTABLE && (type != LUA_TFUNCTION || !copier->seen)) {
        raise_in(L, "a {type} cannot be passed here: only strings, numbers, booleans and tables",
                 PLACE(type, lua_typename(L, type)));
    } else {
        luaL_checkstack(L, STACK_PER_LEVEL, NULL);
        if (copier->seen && pack_as_seen(copier, index)) return;
        (type == LUA_TTABLE ? pack_table : pack_function)(copier, index, depth);
    }
}

void serialise_data(lua_State *L, int first, GString *bytes) {
    Copier copier = {.L = L, .out = bytes};
    for (int i = first, last = lua_gettop(L); i <= last; i++) pack(&copier, i, 0);
}

void serialise_fork(lua_State *L, int first, GString *bytes) {
    int last = lua_gettop(L);
    lua_newtable(L);
    Copier copier = {.L = L, .out = bytes, .seen = last + 1};
    put(&copier, TAG_FORK, NULL, 0);
    /* The globals are number 1. The libraries among them are copied like any other table. */
    lua_pushglobaltable(L);
    pack_as_seen(&copier, last + 2);
    pack_table(&copier, last + 2, 0);
    for (int i = first; i <= last; i++) pack(&copier, i, 0);
    lua_settop(L, last);
}

static const char *take(Copier *copier, size_t length) {
    copier->rest.data += length;
    copier->rest.length -= length;
    return copier->rest.data - length;
}

static lua_Integer take_integer(Copier *copier) {
    lua_Integer number;
    memcpy(&number, take(copier, sizeof number), sizeof number);
    return number;
}

static void unpack(Copier *copier);

static void number_top(Copier *copier) {
    if (!copier->seen) return;
    lua_pushvalue(copier->L, -1);
    lua_rawseti(copier->L, copier->seen, ++copier->numbered);
}

static void fill_table(Copier *copier, lua_Integer size) {
    number_top(copier);
    for (; size > 0; size--) {
        unpack(copier);
        unpack(copier);
        lua_rawset(copier->L, -3);
    }
    if (!copier->seen) return;
    unpack(copier);
    lua_setmetatable(copier->L, -2);
}

static void unpack_function(Copier *copier, Tag tag) {
    lua_State *L = copier->L;
    int upvalues = (int)take_integer(copier);
    if (tag == TAG_C_FUNCTION) {
        lua_CFunction code;
        memcpy(&code, take(copier, sizeof code), sizeof code);
        lua_settop(L, lua_gettop(L) + upvalues);
        lua_pushcclosure(L, code, upvalues);
    } else {
        size_t length = (size_t)take_integer(copier);
        if (luaL_loadbufferx(L, take(copier, length), length, "=", "b") != LUA_OK) lua_error(L);
    }
    number_top(copier);
    for (int i = 1; i <= upvalues; i++) {
        if (copier->rest.data[0] != TAG_SHARED_UPVALUE) {
            unpack(copier);
            lua_setupvalue(L, -2, i);
            continue;
        }
        take(copier, 1);
        lua_Integer shared = take_integer(copier);
        lua_rawgeti(L, copier->seen, shared >> 8);
        lua_upvaluejoin(L, -2, i, -1, (int)(shared & 0xff));
        lua_pop(L, 1);
    }
}

static void unpack(Copier *copier) {
    lua_State *L = copier->L;
    Tag tag = (Tag)*take(copier, 1);
    luaL_checkstack(L, STACK_PER_LEVEL, NULL);
    lua_Number number;
    lua_Integer size;
    switch (tag) {
    case TAG_NIL: lua_pushnil(L); break;
    case TAG_FALSE:
    case TAG_TRUE: lua_pushboolean(L, tag == TAG_TRUE); break;
    case TAG_INTEGER: lua_pushinteger(L, take_integer(copier)); break;
    case TAG_FLOAT:
        memcpy(&number, take(copier, sizeof number), sizeof number);
        lua_pushnumber(L, number);
        break;
    case TAG_STRING:
        size = take_integer(copier);
        lua_pushlstring(L, take(copier, (size_t)size), (size_t)size);
        break;
    case TAG_TABLE:
        size = take_integer(copier);
        lua_createtable(L, 0, (int)size);
        fill_table(copier, size);
        break;
    case TAG_SEEN: lua_rawgeti(L, copier->seen, take_integer(copier)); break;
    default: unpack_function(copier, tag);
    }
}

int deserialise(lua_State *L, Str bytes) {
    Copier copier = {.L = L, .rest = bytes};
    if (bytes.length && bytes.data[0] == TAG_FORK) {
        take(&copier, 2); /* and the globals' TAG_TABLE */
        lua_newtable(L);
        copier.seen = lua_gettop(L);
        lua_pushglobaltable(L);
        fill_table(&copier, take_integer(&copier));
        lua_pop(L, 1);
    }
    int count = 0;
    for (; copier.rest.length; count++) {
        luaL_checkstack(L, STACK_PER_LEVEL, NULL);
        unpack(&copier);
    }
    if (copier.seen) lua_remove(L, copier.seen);
    return count;
}

/* JSON. */

static void put_string(Copier *copier, Str text) {
    put_integer(copier, TAG_STRING, (lua_Integer)text.length);
    buffer_add(copier->out, text.data, text.length);
}

static bool pack_json(Copier *copier, json_t *value, int depth) {
    bool fits = depth < MOST_DEPTH;
    size_t index;
    const char *key;
    json_t *item;
    if (json_is_string(value)) {
        put_string(copier, (Str){json_string_value(value), json_string_length(value)});
    } else if (json_is_integer(value)) {
        put_integer(copier, TAG_INTEGER, json_integer_value(value));
    } else if (json_is_real(value)) {
        put(copier, TAG_FLOAT, &(lua_Number){json_real_value(value)}, sizeof(lua_Number));
    } else if (json_is_array(value)) {
        put_integer(copier, TAG_TABLE, (lua_Integer)json_array_size(value));
        json_array_foreach(value, index, item) {
            put_integer(copier, TAG_INTEGER, (lua_Integer)index + 1);
            fits = fits && pack_json(copier, item, depth + 1);
        }
    } else if (json_is_object(value)) {
        put_integer(copier, TAG_TABLE, (lua_Integer)json_object_size(value));
        json_object_foreach(value, key, item) {
            put_string(copier, str_of(key));
            fits = fits && pack_json(copier, item, depth + 1);
        }
    } else {
        put(copier,
            json_is_null(value)   ? TAG_NIL
            : json_is_true(value) ? TAG_TRUE
                                  : TAG_FALSE,
            NULL, 0);
    }
    return fits;
}

bool serialise_json(const json_t *values, GString *bytes) {
    Copier copier = {.out = bytes};
    for (size_t i = 0; i < json_array_size(values); i++)
        if (!pack_json(&copier, json_array_get(values, i), 0)) return false;
    return true;
}

static json_t *unpack_json(Copier *copier);

static json_t *unpack_json_table(Copier *copier) {
    lua_Integer size = take_integer(copier);
    json_auto_t *list = json_array(), *object = json_object();
    bool is_list = true;
    for (lua_Integer i = 1; i <= size; i++) json_array_append_new(list, json_null());
    for (lua_Integer i = 1; i <= size; i++) {
        json_auto_t *key = unpack_json(copier);
        json_auto_t *value = unpack_json(copier);
        g_autofree char *spelled = json_dumps(key, JSON_ENCODE_ANY);
        is_list &= json_array_set(list, (size_t)json_integer_value(key) - 1, value) == 0;
        json_object_set(object, json_is_string(key) ? json_string_value(key) : spelled, value);
    }
    return json_incref(is_list ? list : object);
}

static json_t *unpack_json(Copier *copier) {
    Tag tag = (Tag)*take(copier, 1);
    if (tag == TAG_TABLE) return unpack_json_table(copier);
    if (tag == TAG_INTEGER) return json_integer(take_integer(copier));
    if (tag == TAG_FLOAT) {
        lua_Number number;
        memcpy(&number, take(copier, sizeof number), sizeof number);
        return isfinite(number) ? json_real(number) : json_null();
    }
    if (tag != TAG_STRING) return tag == TAG_NIL ? json_null() : json_boolean(tag == TAG_TRUE);
    size_t length = (size_t)take_integer(copier);
    g_autofree char *text = g_utf8_make_valid(take(copier, length), (gssize)length);
    return json_string(text);
}

void deserialise_json(Str bytes, GString *json) {
    json_auto_t *values = json_array();
    for (Copier copier = {.rest = bytes}; copier.rest.length;)
        json_array_append_new(values, unpack_json(&copier));
    g_autofree char *text = json_dumps(values, JSON_COMPACT | JSON_SORT_KEYS);
    g_string_assign(json, text);
}
