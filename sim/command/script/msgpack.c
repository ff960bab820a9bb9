/* A script's `cmsgpack`: Lua values to MessagePack and back. Like Redis's, it knows neither the
 * format's binary type nor its extensions. */
#include <math.h>

#include "command/script/binary.h"

/* A value's first byte. A FIX tag has a small number added to it. After another tag comes a number
 * of the size in its name, and the next tags are for twice the size, and twice that. */
enum {
    FIX_MAP = 0x80,
    FIX_ARRAY = 0x90,
    FIX_STRING = 0xa0,
    TAG_NIL = 0xc0,
    TAG_FALSE = 0xc2,
    TAG_TRUE = 0xc3,
    TAG_FLOAT_32 = 0xca,
    TAG_FLOAT_64 = 0xcb,
    TAG_UNSIGNED_8 = 0xcc,
    TAG_SIGNED_8 = 0xd0,
    TAG_EXTENSION = 0xd4,
    TAG_STRING_8 = 0xd9,
    TAG_ARRAY_16 = 0xdc,
    TAG_MAP_16 = 0xde,
    FIX_NEGATIVE = 0xe0,
};

/* A table below the first depth is packed as nil, as in Redis, so a cycle ends. The second keeps
 * the C stack small. */
enum { DEEPEST_PACKED = 16, DEEPEST_UNPACKED = 1000 };

/* Packing. */

static void add_tag(GString *out, unsigned tag) {
    binary_add_bits(out, tag, 1, HIGH_BYTE_FIRST);
}

/* Appends `bits` under the first tag, from `tag` on, whose size has room for `magnitude`. */
static void add_shortest(GString *out, unsigned tag, size_t size, uint64_t magnitude,
                         uint64_t bits) {
    for (; size < 8 && magnitude >> (8 * size); size *= 2) tag++;
    add_tag(out, tag);
    binary_add_bits(out, bits, size, HIGH_BYTE_FIRST);
}

static void pack_integer(GString *out, int64_t number) {
    uint64_t bits = (uint64_t)number;
    if (number >= -32 && number < 128)
        add_tag(out, (uint8_t)bits);
    else if (number > 0)
        add_shortest(out, TAG_UNSIGNED_8, 1, bits, bits);
    else /* one bit more, for the sign */
        add_shortest(out, TAG_SIGNED_8, 1, ~bits << 1, bits);
}

static void pack_number(GString *out, double number) {
    if (number >= -0x1p63 && number < 0x1p63 && number == floor(number)) {
        pack_integer(out, (int64_t)number);
        return;
    }
    bool is_single = (float)number == number;
    add_tag(out, is_single ? TAG_FLOAT_32 : TAG_FLOAT_64);
    binary_add_float(out, number, is_single ? 4 : 8, HIGH_BYTE_FIRST);
}

static void pack_string(GString *out, Str text) {
    if (text.length < 32)
        add_tag(out, FIX_STRING + (unsigned)text.length);
    else
        add_shortest(out, TAG_STRING_8, 1, text.length, text.length);
    binary_add(out, text);
}

/* Counts the keys of the table, and says whether they are 1, 2, 3 and so on. */
static bool is_array(lua_State *L, int table, unsigned *count) {
    bool are_indexes = true;
    double highest = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        engine_spend(1);
        double key = lua_type(L, -2) == LUA_TNUMBER ? lua_tonumber(L, -2) : 0;
        are_indexes &= key >= 1 && key == floor(key);
        highest = MAX(highest, key);
        ++*count;
    }
    return are_indexes && highest == *count;
}

static void pack_value(lua_State *L, int index, GString *out, int depth);

static void pack_table(lua_State *L, int table, GString *out, int depth) {
    int top = lua_gettop(L);
    luaL_checkstack(L, 4, "too many nested tables");
    if (environment_push_real(L, table)) table = lua_gettop(L);
    unsigned count = 0;
    bool as_array = is_array(L, table, &count);
    if (count < 16)
        add_tag(out, (as_array ? FIX_ARRAY : FIX_MAP) + count);
    else
        add_shortest(out, as_array ? TAG_ARRAY_16 : TAG_MAP_16, 2, count, count);
    if (as_array) {
        for (int i = 1; i <= (int)count; i++, lua_pop(L, 1)) {
            lua_rawgeti(L, table, i);
            pack_value(L, lua_gettop(L), out, depth + 1);
        }
    } else {
        for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
            pack_value(L, lua_gettop(L) - 1, out, depth + 1);
            pack_value(L, lua_gettop(L), out, depth + 1);
        }
    }
    lua_settop(L, top);
}

static void pack_value(lua_State *L, int index, GString *out, int depth) {
    int type = lua_type(L, index);
    if (type == LUA_TNUMBER)
        pack_number(out, lua_tonumber(L, index));
    else if (type == LUA_TSTRING)
        pack_string(out, str_at(L, index));
    else if (type == LUA_TBOOLEAN)
        add_tag(out, lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE);
    else if (type == LUA_TTABLE && depth < DEEPEST_PACKED)
        pack_table(L, index, out, depth);
    else
        add_tag(out, TAG_NIL);
}

static int msgpack_pack(lua_State *L) {
    int count = lua_gettop(L);
    luaL_argcheck(L, count > 0, 0, "MessagePack pack needs input.");
    luaL_argcheck(L, lua_checkstack(L, count), 0, "Too many arguments for MessagePack pack.");
    GString *out = engine_scratch();
    for (int i = 1; i <= count; i++) pack_value(L, i, out, 0);
    push_str(L, str_of_buffer(out));
    return 1;
}

/* Unpacking. A length in the input is never trusted: nothing is allocated ahead of its bytes. */

static Str take(lua_State *L, Str *rest, uint64_t size) {
    if (size > rest->length) luaL_error(L, "Missing bytes in input.");
    engine_spend(1 + (int64_t)(size / COPIED_BYTES));
    Str taken = {rest->data, (size_t)size};
    *rest = (Str){rest->data + size, rest->length - taken.length};
    return taken;
}

static uint64_t take_number(lua_State *L, Str *rest, unsigned size) {
    return binary_bits(take(L, rest, size), HIGH_BYTE_FIRST);
}

static void unpack_value(lua_State *L, Str *rest, int depth);

static void unpack_table(lua_State *L, Str *rest, uint64_t count, bool as_array, int depth) {
    if (depth == DEEPEST_UNPACKED) luaL_error(L, "stack overflow (too many nested tables)");
    lua_newtable(L);
    for (uint64_t i = 1; i <= count; i++) {
        if (as_array)
            lua_pushnumber(L, (double)i);
        else
            unpack_value(L, rest, depth + 1);
        unpack_value(L, rest, depth + 1);
        lua_rawset(L, -3);
    }
}

static void unpack_value(lua_State *L, Str *rest, int depth) {
    luaL_checkstack(L, 2,
                    "too many return values at once; use unpack_one or unpack_limit instead.");
    unsigned tag = (unsigned)take_number(L, rest, 1);
    if (tag < FIX_MAP || tag >= FIX_NEGATIVE) {
        lua_pushnumber(L, (int8_t)tag);
    } else if (tag < FIX_STRING) {
        unpack_table(L, rest, tag % 16, tag >= FIX_ARRAY, depth);
    } else if (tag < TAG_NIL) {
        push_str(L, take(L, rest, tag - FIX_STRING));
    } else if (tag == TAG_NIL) {
        lua_pushnil(L);
    } else if (tag == TAG_FALSE || tag == TAG_TRUE) {
        lua_pushboolean(L, tag == TAG_TRUE);
    } else if (tag == TAG_FLOAT_32 || tag == TAG_FLOAT_64) {
        lua_pushnumber(L, binary_float(take(L, rest, 4U << (tag - TAG_FLOAT_32)), HIGH_BYTE_FIRST));
    } else if (tag >= TAG_UNSIGNED_8 && tag < TAG_SIGNED_8) {
        /* In Redis too, one of 2^63 or more comes out negative. */
        lua_pushnumber(L, (double)(int64_t)take_number(L, rest, 1U << (tag - TAG_UNSIGNED_8)));
    } else if (tag >= TAG_SIGNED_8 && tag < TAG_EXTENSION) {
        Str bytes = take(L, rest, 1U << (tag - TAG_SIGNED_8));
        lua_pushnumber(L, (double)binary_signed(bytes, HIGH_BYTE_FIRST));
    } else if (tag >= TAG_STRING_8 && tag < TAG_ARRAY_16) {
        push_str(L, take(L, rest, take_number(L, rest, 1U << (tag - TAG_STRING_8))));
    } else if (tag >= TAG_ARRAY_16) {
        unpack_table(L, rest, take_number(L, rest, 2U << (tag % 2)), tag < TAG_MAP_16, depth);
    } else {
        luaL_error(L, "Bad data format in input.");
    }
}

/* Returns at most `limit` values of the first argument, after the offset at which to go on, which
 * is -1 at the end. With neither a limit nor an offset it returns all the values, and no more. */
static int unpack_some(lua_State *L, int limit, int offset) {
    Str rest = str_at(L, 1);
    int length = (int)rest.length;
    if (offset < 0 || limit < 0) /* Redis gives the length as the limit */
        luaL_error(L, "Invalid request to unpack with offset of %d and limit of %d.", offset,
                   length);
    if (offset > length)
        luaL_error(L, "Start offset %d greater than input length %d.", offset, length);
    rest = (Str){rest.data + offset, (size_t)(length - offset)};
    bool takes_all = limit == 0 && offset == 0;
    int count = 0;
    lua_settop(L, 1);
    for (; rest.length && (takes_all || count < limit); count++) unpack_value(L, &rest, 0);
    if (takes_all) return count;
    lua_pushinteger(L, rest.length ? length - (int)rest.length : -1);
    lua_insert(L, 2);
    return count + 1;
}

static int msgpack_unpack(lua_State *L) {
    luaL_checkstring(L, 1);
    return unpack_some(L, 0, 0);
}

static int msgpack_unpack_one(lua_State *L) {
    int offset = luaL_optint(L, 2, 0);
    luaL_checkstring(L, 1);
    return unpack_some(L, 1, offset);
}

static int msgpack_unpack_limit(lua_State *L) {
    int limit = luaL_checkint(L, 2), offset = luaL_optint(L, 3, 0);
    luaL_checkstring(L, 1);
    return unpack_some(L, limit, offset);
}

int msgpack_open(lua_State *L) {
    luaL_register(L, "cmsgpack",
                  (luaL_Reg[]){{"pack", msgpack_pack},
                               {"unpack", msgpack_unpack},
                               {"unpack_one", msgpack_unpack_one},
                               {"unpack_limit", msgpack_unpack_limit},
                               {0}});
    return 1;
}
