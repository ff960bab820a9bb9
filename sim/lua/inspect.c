#include "lua/inspect.h"

#include <stdlib.h>

#include "lua/budget.h"
#include "lua/stack.h"

enum { DEEPEST = 16, INSTRUCTIONS_PER_PIECE = 10, INSTRUCTIONS_PER_KEY = 40 };

/* A spent budget or an error in __tostring jumps out of here, so all memory is Lua's. */
typedef struct {
    lua_State *L;
    int text; /* where on the stack the userdata is that holds the text so far */
    size_t length;
    int depth;
    const void *open[DEEPEST]; /* the tables that are being written */
} Inspection;

typedef struct {
    int rank; /* numbers, then strings, then booleans, then the rest */
    lua_Number number;
    Str text;
    lua_Integer place; /* in the list of keys */
} Key;

static void add(Inspection *in, Str piece) {
    lua_State *L = in->L;
    size_t needed = in->length + piece.length;
    budget_spend_instructions(L, INSTRUCTIONS_PER_PIECE);
    if (needed > (size_t)budget_of(vm_of(L)->program->role)->output_bytes)
        budget_spend_output(L, needed);
    if (needed > lua_rawlen(L, in->text)) {
        memcpy(lua_newuserdatauv(L, 2 * needed, 0), lua_touserdata(L, in->text), in->length);
        lua_replace(L, in->text);
    }
    memcpy((char *)lua_touserdata(L, in->text) + in->length, piece.data, piece.length);
    in->length = needed;
}

static void add_quoted(Inspection *in, Str string) {
    add(in, STR("\""));
    size_t start = 0;
    for (size_t i = 0; i < string.length; i++) {
        char c = string.data[i];
        if (c != '"' && c != '\\' && c != '\n') continue;
        add(in, (Str){string.data + start, i - start});
        add(in, c == '\n' ? STR("\\n") : (Str){(char[]){'\\', c}, 2});
        start = i + 1;
    }
    add(in, (Str){string.data + start, string.length - start});
    add(in, STR("\""));
}

static bool is_name(Str text) {
    static const char *const reserved[] = {
        "and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
        "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
        "repeat",   "return", "then", "true", "until",  "while", NULL};
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isalnum(text.data[i]) && text.data[i] != '_') return false;
    return text.length && !g_ascii_isdigit(text.data[0]) && !g_strv_contains(reserved, text.data);
}

static int compare_keys(const void *left, const void *right) {
    const Key *a = left, *b = right;
    if (a->rank != b->rank) return a->rank - b->rank;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    int order = memcmp(a->text.data, b->text.data, MIN(a->text.length, b->text.length));
    if (order) return order;
    if (a->text.length != b->text.length) return a->text.length < b->text.length ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Of the value on top of the stack. */
static Key key_of(lua_State *L, lua_Integer place) {
    switch (lua_type(L, -1)) {
    case LUA_TNUMBER: return (Key){0, lua_tonumber(L, -1), STR(""), place};
    case LUA_TSTRING: return (Key){1, 0, api_check_str(L, -1), place};
    case LUA_TBOOLEAN: return (Key){2, lua_toboolean(L, -1), STR(""), place};
    default: return (Key){3, 0, STR(""), place};
    }
}

/* Pushes a list of the table's keys other than 1 to `listed`, and then the array that it returns.
 */
static const Key *push_sorted_keys(lua_State *L, int table, lua_Integer listed,
                                   lua_Integer *count) {
    lua_newtable(L);
    int list = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pop(L, 1);
        if (lua_isinteger(L, -1) && lua_tointeger(L, -1) >= 1 && lua_tointeger(L, -1) <= listed)
            continue;
        lua_pushvalue(L, -1);
        lua_rawseti(L, list, ++*count);
    }
    Key *keys = lua_newuserdatauv(L, (size_t)*count * sizeof(Key), 0);
    for (lua_Integer i = 0; i < *count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        keys[i] = key_of(L, i + 1);
        budget_spend_instructions(L, INSTRUCTIONS_PER_KEY + (int64_t)keys[i].text.length / 4);
    }
    qsort(keys, (size_t)*count, sizeof(Key), compare_keys);
    return keys;
}

static void add_value(Inspection *in, int index);

/* The key is on top of the stack. */
static void add_field(Inspection *in, int table) {
    lua_State *L = in->L;
    int key = lua_gettop(L);
    if (lua_type(L, key) == LUA_TSTRING && is_name(api_check_str(L, key))) {
        add(in, api_check_str(L, key));
    } else {
        add(in, STR("["));
        add_value(in, key);
        add(in, STR("]"));
    }
    add(in, STR(" = "));
    lua_rawget(L, table);
    add_value(in, key);
}

static void add_table(Inspection *in, int table) {
    lua_State *L = in->L;
    lua_Integer listed = 0, others = 0;
    for (; lua_rawgeti(L, table, listed + 1) != LUA_TNIL; listed++, lua_pop(L, 1)) {
        add(in, str_of(listed ? ", " : "{ "));
        add_value(in, lua_gettop(L));
    }
    const Key *keys = push_sorted_keys(L, table, listed, &others);
    for (lua_Integer i = 0; i < others; i++, lua_pop(L, 1)) {
        add(in, str_of(listed + i ? ", " : "{ "));
        lua_rawgeti(L, -2, keys[i].place);
        add_field(in, table);
    }
    add(in, str_of(listed + others ? " }" : "{}"));
}

static bool is_plain_table(lua_State *L, int index) {
    if (!lua_istable(L, index)) return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

/* A table inside itself, or one nested too deeply, is not written out. */
static bool can_open(const Inspection *in, const void *table) {
    for (int i = 0; i < in->depth; i++)
        if (in->open[i] == table) return false;
    return in->depth < DEEPEST;
}

static void add_value(Inspection *in, int index) {
    lua_State *L = in->L;
    int top = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (lua_type(L, index) == LUA_TSTRING) {
        add_quoted(in, api_check_str(L, index));
    } else if (!is_plain_table(L, index)) {
        luaL_tolstring(L, index, NULL);
        add(in, api_check_str(L, -1));
    } else if (can_open(in, lua_topointer(L, index))) {
        in->open[in->depth++] = lua_topointer(L, index);
        add_table(in, index);
        in->depth--;
    } else {
        add(in, STR("{...}"));
    }
    lua_settop(L, top);
}

void inspect_push(lua_State *L, int index) {
    if (!is_plain_table(L, index)) {
        luaL_tolstring(L, index, NULL);
        return;
    }
    index = lua_absindex(L, index);
    lua_newuserdatauv(L, 256, 0);
    Inspection in = {.L = L, .text = lua_gettop(L)};
    add_value(&in, index);
    lua_pushlstring(L, lua_touserdata(L, in.text), in.length);
    lua_replace(L, in.text);
}
