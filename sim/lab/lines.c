#include "lab/lines.h"

#include <lauxlib.h>

#include "base/text.h"

/* Tables in the registry: a value -> the line at which it first appeared, and a table -> its keys
 * -> the line at which each first had a value. */
#define BIRTHS "births"
#define KEYS "keys"
/* And the line that has just run, and how many did. */
#define LINE "line"
#define WATCHED "watched"

/* A lab that loops for longer than this as it loads gets less exact lines. */
enum { MOST_LINES_WATCHED = 5000, DEEPEST = 8 };
/* Comments and blank lines between two items of a list. */
enum { MOST_LINES_BETWEEN = 20 };

static lua_Integer registered(lua_State *L, const char *name) {
    lua_getfield(L, LUA_REGISTRYINDEX, name);
    lua_Integer number = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return number;
}

static void register_number(lua_State *L, const char *name, lua_Integer number) {
    lua_pushinteger(L, number);
    lua_setfield(L, LUA_REGISTRYINDEX, name);
}

static int line_in(lua_State *L, int table, int key) {
    lua_pushvalue(L, key);
    lua_rawget(L, table);
    int line = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return line;
}

/* Gives the key the present line in that table, unless it has one. True if it had none. */
static bool stamp(lua_State *L, int table, int key) {
    if (line_in(L, table, key)) return false;
    lua_pushvalue(L, key);
    lua_pushinteger(L, registered(L, LINE));
    lua_rawset(L, table);
    return true;
}

/* Pushes the lines of the keys of the table at this index. */
static void push_keys(lua_State *L, int table) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, KEYS);
    lua_pushvalue(L, table);
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, table);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

/* Notes what is new in the value on top, and pops it. */
static void look_at(lua_State *L, int births, int depth) {
    int value = lua_gettop(L), type = lua_type(L, value);
    bool is_new = (type == LUA_TTABLE || type == LUA_TSTRING) && stamp(L, births, value);
    if (type == LUA_TTABLE && (is_new || depth == 0) && depth < DEEPEST) {
        luaL_checkstack(L, 8, NULL);
        push_keys(L, value);
        for (lua_pushnil(L); lua_next(L, value); look_at(L, births, depth + 1))
            stamp(L, value + 1, value + 2);
    }
    lua_settop(L, value - 1);
}

/* Before each line, looks at what the one before left in the function's variables, the nameless
 * ones too: that is where a table stands while it is being built. */
static void watch(lua_State *L, lua_Debug *frame) {
    lua_getinfo(L, "S", frame);
    if (strcmp(frame->short_src, "lab.lua") != 0) return;
    register_number(L, WATCHED, registered(L, WATCHED) + 1);
    if (registered(L, WATCHED) > MOST_LINES_WATCHED) return;
    int variables = 0;
    for (; lua_getlocal(L, frame, variables + 1); variables++) lua_pop(L, 1);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, BIRTHS);
    for (int n = 1, births = lua_gettop(L); n <= variables && lua_getlocal(L, frame, n); n++)
        look_at(L, births, 0);
    lua_pop(L, 1);
    register_number(L, LINE, frame->currentline);
}

void lines_call_watched(lua_State *L) {
    lua_Hook hook = lua_gethook(L);
    int mask = lua_gethookmask(L), count = lua_gethookcount(L);
    register_number(L, LINE, 1);
    lua_sethook(L, watch, LUA_MASKLINE, 0);
    lua_call(L, 0, 1);
    lua_sethook(L, hook, mask, count);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, BIRTHS);
    lua_pushvalue(L, -2);
    look_at(L, lua_gettop(L) - 1, 0);
    lua_pop(L, 1);
}

/* Lua makes a table before it has read its opening brace, so in a list it is born on the line of
 * the comma before it. Its first key comes no earlier than the brace. */
static int line_of_table(lua_State *L, const Source *source, int births, int table) {
    int born = line_in(L, births, table), first_key = INT_MAX;
    push_keys(L, table);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
        first_key = MIN(first_key, (int)lua_tointeger(L, -1));
    lua_pop(L, 1);
    for (int line = born; line < MIN(first_key, born + MOST_LINES_BETWEEN); line++) {
        Str text = text_trim(source_line(source, line));
        if (text.length && text.data[text.length - 1] == '{' &&
            (line > born || first_key > born + 1))
            return line;
    }
    return first_key == INT_MAX ? born : first_key;
}

/* The last item of a list is not made until the closing brace, which may be some lines further on.
 */
static int line_of_item(lua_State *L, const Source *source, int births, int item) {
    int born = line_in(L, births, item);
    for (int line = born; line > MAX(0, born - MOST_LINES_BETWEEN); line--) {
        Str text = source_line(source, line);
        if (g_strstr_len(text.data, (gssize)text.length, lua_tostring(L, item))) return line;
    }
    return born;
}

/* A key gets its value only once that is complete. Where the value began is more telling. */
static int line_of_value(lua_State *L, const Source *source, int births, int key) {
    int value = lua_gettop(L), type = lua_type(L, value);
    if (type == LUA_TTABLE && lua_isinteger(L, key)) return line_of_table(L, source, births, value);
    if (type == LUA_TTABLE) return line_in(L, births, value);
    if (type == LUA_TSTRING && lua_isinteger(L, key)) return line_of_item(L, source, births, value);
    if (type != LUA_TFUNCTION) return 0;
    lua_Debug function;
    lua_pushvalue(L, value);
    lua_getinfo(L, ">S", &function);
    return strcmp(function.short_src, "lab.lua") == 0 ? function.linedefined : 0;
}

int lines_find(lua_State *L, const Source *source, int table) {
    table = lua_absindex(L, table);
    int key = lua_gettop(L), births = key + 1, keys = key + 2;
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    if (!registered(L, WATCHED)) return 0;
    luaL_getsubtable(L, LUA_REGISTRYINDEX, BIRTHS);
    push_keys(L, table);
    lua_pushvalue(L, key);
    lua_rawget(L, table);
    int line = line_of_value(L, source, births, key);
    /* A value that is older than the table stands elsewhere. */
    if (line < line_in(L, births, table)) line = line_in(L, keys, key);
    if (!line) line = line_of_table(L, source, births, table);
    lua_settop(L, key);
    return line;
}
