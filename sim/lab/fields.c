#include "lab/fields.h"

#include "base/limits.h"
#include "base/text.h"
#include "lab/lines.h"

void fields_refuse(lua_State *L, const char *name, const char *sentence, const Place *places) {
    GString *message = g_string_truncate(vm_of(L)->stage->scratch, 0);
    say_append(message, sentence, places);
    if (name)
        lua_pushstring(L, name);
    else
        lua_pop(L, 1);
    int line = lines_find(L, vm_of(L)->program->source, -2);
    lua_pushfstring(L, "lab.lua:%d: %s", MAX(line, 1), message->str);
    lua_error(L);
    g_assert_not_reached();
}

bool fields_push(lua_State *L, const char *name, int type, bool required) {
    int found = lua_getfield(L, -1, name);
    if (found == type) return true;
    lua_pop(L, 1);
    if (found != LUA_TNIL || required)
        refuse_field(L, name, "'{name}' must be a {type}", PLACE(name, name),
                     PLACE(type, lua_typename(L, type)));
    return false;
}

void fields_require_function(lua_State *L, const char *name) {
    fields_push(L, name, LUA_TFUNCTION, true);
    lua_pop(L, 1);
}

char *fields_text(lua_State *L, const char *name, bool required) {
    if (!fields_push(L, name, LUA_TSTRING, required)) return NULL;
    char *text = g_utf8_make_valid(lua_tostring(L, -1), -1);
    lua_pop(L, 1);
    return text;
}

int fields_count(lua_State *L, const char *name, int least, int otherwise) {
    if (!fields_push(L, name, LUA_TNUMBER, false)) return otherwise;
    lua_Integer number = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : -1;
    lua_pop(L, 1);
    if (number < least || number > LIMIT_LAB_JOBS)
        refuse_field(L, name, "'{name}' must be a whole number from {least} to {most}",
                     PLACE(name, name), PLACE(least, least), PLACE(most, LIMIT_LAB_JOBS));
    return (int)number;
}

bool fields_flag(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    bool flag = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

void fields_allow(lua_State *L, const char *const *names, bool allows_items) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (allows_items && lua_isinteger(L, -2)) continue;
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "?";
        if (g_strv_contains(names, key)) continue;
        const char *nearest = text_nearest(key, names);
        if (nearest)
            refuse_item(L, "unknown key '{key}'; did you mean '{nearest}'?", PLACE(key, key),
                        PLACE(nearest, nearest));
        refuse_item(L, "unknown key '{key}'", PLACE(key, key));
    }
}

void fields_each(lua_State *L, ItemReader *read, void *into) {
    int list = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, list); i <= count; i++) {
        lua_pushinteger(L, i);
        if (lua_rawgeti(L, list, i) == LUA_TNIL) break;
        read(L, into);
        lua_settop(L, list);
    }
    lua_settop(L, list);
}

typedef struct {
    const char *name;
    int type;
    ItemReader *read;
    void *into;
} TypedList;

static void read_typed(lua_State *L, void *context) {
    const TypedList *list = context;
    if (list->type != LUA_TNONE && lua_type(L, -1) != list->type)
        refuse_item(L, "each of '{name}' must be a {type}", PLACE(name, list->name),
                    PLACE(type, lua_typename(L, list->type)));
    list->read(L, list->into);
}

void fields_list(lua_State *L, const char *name, int type, ItemReader *read, void *into) {
    if (!fields_push(L, name, LUA_TTABLE, false)) return;
    fields_each(L, read_typed, &(TypedList){name, type, read, into});
    lua_pop(L, 1);
}
