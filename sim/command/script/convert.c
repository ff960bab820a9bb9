/* A command's reply as a Lua value, and a script's result as a reply. */
#include <math.h>

#include "base/limits.h"
#include "command/reply.h"
#include "command/script/private.h"
#include "model/score.h"

/* Marks an error that came from a command, and that INFO has therefore counted. */
#define COUNTED "ignore_error_stats_update"

/* Replaces the value on top of the stack with {tag = value}. */
static void tag_value(lua_State *L, const char *tag) {
    lua_newtable(L);
    lua_insert(L, -2);
    lua_setfield(L, -2, tag);
}

static Str without_line_ends(Str text) {
    while (text.length && strchr("\r\n", text.data[text.length - 1])) text.length--;
    return text;
}

void convert_push_error(lua_State *L, Str text) {
    text = without_line_ends(text);
    lua_pushstring(L, memchr(text.data, ' ', text.length) ? "" : "ERR ");
    push_str(L, text);
    lua_concat(L, 2);
    tag_value(L, "err");
}

static void push_list(lua_State *L, Str *rest, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 1; i <= count; i++) {
        convert_push_reply(L, rest);
        lua_rawseti(L, -2, (int)i);
    }
}

static void push_map_or_set(lua_State *L, Str *rest, ReplyItem item) {
    bool is_map = item.type == REPLY_MAP;
    lua_newtable(L);
    for (size_t i = 0; i < item.count; i += is_map ? 2 : 1) {
        convert_push_reply(L, rest);
        if (is_map)
            convert_push_reply(L, rest);
        else
            lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    tag_value(L, is_map ? "map" : "set");
}

/* After redis.setresp(3), these types are told apart. False for any other. */
static bool push_resp3_type(lua_State *L, Str *rest, ReplyItem item) {
    switch (item.type) {
    case REPLY_NIL:
    case REPLY_NIL_ARRAY: lua_pushnil(L); return true;
    case REPLY_MAP:
    case REPLY_SET: push_map_or_set(L, rest, item); return true;
    case REPLY_DOUBLE:
        push_str(L, item.text);
        lua_pushnumber(L, lua_tonumber(L, -1));
        lua_remove(L, -2);
        tag_value(L, "double");
        return true;
    case REPLY_VERBATIM:
        push_str(L, item.text);
        tag_value(L, "string");
        lua_pushliteral(L, "txt");
        lua_setfield(L, -2, "format");
        tag_value(L, "verbatim_string");
        return true;
    default: return false;
    }
}

void convert_push_reply(lua_State *L, Str *rest) {
    luaL_checkstack(L, 4, "reply");
    ReplyItem item = reply_next(rest);
    if (engine_script()->resp3 && push_resp3_type(L, rest, item)) return;
    switch (item.type) {
    case REPLY_NIL:
    case REPLY_NIL_ARRAY: lua_pushboolean(L, false); break;
    case REPLY_INT: lua_pushnumber(L, (lua_Number)item.integer); break;
    case REPLY_STATUS:
        push_str(L, item.text);
        tag_value(L, "ok");
        break;
    case REPLY_ERROR:
        convert_push_error(L, item.text);
        lua_pushboolean(L, true);
        lua_setfield(L, -2, COUNTED);
        break;
    default:
        if (reply_has_items(item.type))
            push_list(L, rest, item.count);
        else
            push_str(L, item.text);
    }
}

/* From Lua. Each of these finds its value on top of the stack. */

static void pop_reply(lua_State *L, GString *out, int depth);

/* Pushes that field of the table, if it has this type. No metatable is asked. */
static bool push_field(lua_State *L, const char *name, int type) {
    lua_pushstring(L, name);
    lua_rawget(L, -2);
    if (lua_type(L, -1) == type) return true;
    lua_pop(L, 1);
    return false;
}

/* These types have no room for a line break. */
static void reply_line(GString *out, ReplyType type, Str text) {
    reply_text(out, type, text);
    for (char *at = out->str + out->len - text.length; at < out->str + out->len; at++)
        if (*at == '\r' || *at == '\n') *at = ' ';
}

static void reply_double(GString *out, double number) {
    char text[SCORE_TEXT_MAX];
    reply_text(out, REPLY_DOUBLE,
               isnan(number) ? STR("nan") : (Str){text, score_to_text(number, text)});
}

static void reply_map_or_set(lua_State *L, GString *out, ReplyType type, int depth) {
    size_t opened = reply_open(out, type, 0), count = 0;
    for (lua_pushnil(L); lua_next(L, -2); count += type == REPLY_MAP ? 2 : 1) {
        lua_pushvalue(L, -2);
        pop_reply(L, out, depth + 1);
        if (type == REPLY_MAP)
            pop_reply(L, out, depth + 1);
        else
            lua_pop(L, 1);
    }
    reply_recount(out, opened, count);
}

/* A list ends at its first nil. */
static void reply_list(lua_State *L, GString *out, int depth) {
    size_t opened = reply_array(out, 0);
    int count = 0;
    for (; lua_rawgeti(L, -1, count + 1), !lua_isnil(L, -1); count++) pop_reply(L, out, depth + 1);
    reply_recount(out, opened, (size_t)count);
}

static bool push_verbatim_text(lua_State *L) {
    int top = lua_gettop(L);
    if (push_field(L, "verbatim_string", LUA_TTABLE) && push_field(L, "format", LUA_TSTRING)) {
        lua_pop(L, 1);
        if (push_field(L, "string", LUA_TSTRING)) return true;
    }
    lua_settop(L, top);
    return false;
}

void convert_note_error(lua_State *L, int index, Str text) {
    int top = lua_gettop(L);
    lua_pushvalue(L, index);
    bool is_counted =
        lua_istable(L, -1) && push_field(L, COUNTED, LUA_TBOOLEAN) && lua_toboolean(L, -1);
    lua_settop(L, top);
    if (!is_counted) engine_script()->made_error(engine_script(), text);
}

static void reply_error_table(lua_State *L, GString *out) {
    Str text = without_line_ends(str_of(lua_tostring(L, -1)));
    reply_line(out, REPLY_ERROR, text);
    convert_note_error(L, -2, (Str){out->str + out->len - text.length, text.length});
}

static void reply_table(lua_State *L, GString *out, int depth) {
    if (push_field(L, "err", LUA_TSTRING))
        reply_error_table(L, out);
    else if (push_field(L, "ok", LUA_TSTRING))
        reply_line(out, REPLY_STATUS, str_of(lua_tostring(L, -1)));
    else if (push_field(L, "double", LUA_TNUMBER))
        reply_double(out, lua_tonumber(L, -1));
    else if (push_field(L, "big_number", LUA_TSTRING))
        reply_line(out, REPLY_BULK, str_at(L, -1));
    else if (push_verbatim_text(L))
        reply_text(out, REPLY_VERBATIM, str_at(L, -1));
    else if (push_field(L, "map", LUA_TTABLE))
        reply_map_or_set(L, out, REPLY_MAP, depth);
    else if (push_field(L, "set", LUA_TTABLE))
        reply_map_or_set(L, out, REPLY_SET, depth);
    else
        reply_list(L, out, depth);
}

/* The fraction is dropped. What does not fit becomes the lowest integer, as on x86. */
static int64_t integer_of(double number) {
    return fabs(number) < 0x1p63 ? (int64_t)number : INT64_MIN;
}

static void reply_boolean(GString *out, bool value) {
    if (value || engine_script()->resp3)
        reply_int(out, value);
    else
        reply_nil(out);
}

static void pop_reply(lua_State *L, GString *out, int depth) {
    if (depth > LIMIT_EVAL_REPLY_DEPTH || !lua_checkstack(L, 5)) {
        reply_error(out, "ERR reached lua stack limit");
        lua_pop(L, 1);
        return;
    }
    int top = lua_gettop(L);
    switch (lua_type(L, top)) {
    case LUA_TSTRING: reply_bulk(out, str_at(L, top)); break;
    case LUA_TNUMBER: reply_int(out, integer_of(lua_tonumber(L, top))); break;
    case LUA_TBOOLEAN: reply_boolean(out, lua_toboolean(L, top)); break;
    case LUA_TTABLE: reply_table(L, out, depth); break;
    default: reply_nil(out);
    }
    lua_settop(L, top - 1);
    /* A small table can hold the same large one again and again. */
    engine_spend(4);
    if ((int64_t)out->len > engine_script()->budget->most_bytes) engine_stop(SCRIPT_OUT_OF_MEMORY);
}

void convert_pop_reply(lua_State *L, GString *out) {
    size_t start = out->len;
    pop_reply(L, out, 0);
    engine_spend((int64_t)(out->len - start) / COPIED_BYTES);
}
