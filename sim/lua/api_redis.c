#include "lua/api_redis.h"

#include <math.h>

#include "base/decimal.h"
#include "lua/advice.h"
#include "lua/process.h"

/* Programs test how it starts, as with one of Redis's errors. */
static const char lost_connection[] =
    "CONNECTION lost before the reply came: the command may or may not have been executed";

/* A float with a whole value goes as an integer, any other with as few digits as identify it. */
static Str number_text(lua_State *L, int index, char text[DECIMAL_TEXT_MAX]) {
    int is_whole;
    lua_Integer whole = lua_tointegerx(L, index, &is_whole);
    if (is_whole) return (Str){text, int_to_text(whole, text)};
    double number = lua_tonumber(L, index);
    return isnan(number) ? STR("nan") : str_of(decimal_shortest(number, 'g', 15, text));
}

static int type_of_field(lua_State *L, int table, const char *name) {
    lua_pushstring(L, name);
    return lua_rawget(L, table);
}

/* What the table holds tells what was meant. */
static const char *advice_for_table(lua_State *L, int index) {
    luaL_checkstack(L, 5, NULL);
    if (index == 1) return SENTENCE("Write redis.call, with a dot, and no braces.");
    if (type_of_field(L, index, "id") == LUA_TSTRING &&
        (type_of_field(L, index, "fields") == LUA_TTABLE ||
         type_of_field(L, index, "deliveries") == LUA_TNUMBER))
        return SENTENCE("This is a whole entry. Its ID is entry.id.");
    if (lua_rawgeti(L, index, 1) == LUA_TTABLE)
        return SENTENCE("This is a list of tables. Loop over it with ipairs, and send what you "
                        "need of each, such as entry.id.");
    lua_pushnil(L);
    if (lua_rawlen(L, index) > 0 || !lua_next(L, index))
        return SENTENCE(
            "To send each item of a list as a word, end the command with table.unpack(list).");
    bool takes_fields = lua_type(L, 1) == LUA_TSTRING && (str_is(api_check_str(L, 1), "XADD") ||
                                                          str_is(api_check_str(L, 1), "HSET"));
    return takes_fields ? SENTENCE("To send a table of fields, use redis.flatten(fields).") : NULL;
}

static G_GNUC_NORETURN void refuse_word(lua_State *L, int index) {
    if (lua_isnil(L, index))
        raise_with_advice(L, advice_nil_word,
                          "word {number} of the command is nil; each must be a string or a number",
                          PLACE(number, index));
    const char *advice = lua_istable(L, index)     ? advice_for_table(L, index)
                         : lua_toboolean(L, index) ? NULL
                                                   : advice_false_word;
    raise_with_advice(L, advice,
                      "word {number} of the command is a {type}; each must be a string or a number",
                      PLACE(number, index), PLACE(type, luaL_typename(L, index)));
}

void api_read_words(lua_State *L, Words *words) {
    int count = lua_gettop(L);
    if (count == 0) raise_in(L, "name a command, as in redis.call(\"XLEN\", \"jobs\")");
    char *digits = words_begin(words, (size_t)count * DECIMAL_TEXT_MAX);
    Str *word = words_extend(words, (size_t)count);
    size_t bytes = (size_t)count;
    for (int i = 1; i <= count; i++, bytes += word++->length) {
        int type = lua_type(L, i);
        if (type == LUA_TSTRING) {
            word->data = lua_tolstring(L, i, &word->length);
        } else if (type == LUA_TNUMBER) {
            *word = number_text(L, i, digits);
            digits += word->length;
        } else {
            refuse_word(L, i);
        }
    }
    budget_spend_traffic(L, bytes);
}

static void push_tagged(lua_State *L, const char *tag, Str text) {
    lua_createtable(L, 0, 1);
    api_push(L, text);
    lua_setfield(L, -2, tag);
}

static void push_list(lua_State *L, Str *rest, size_t count, int depth);

static inline void push_item(lua_State *L, Str *rest, int depth) {
    ReplyItem item = reply_next(rest);
    switch (item.type) {
    case REPLY_NIL:
    case REPLY_NIL_ARRAY: lua_pushboolean(L, false); break;
    case REPLY_INT: lua_pushinteger(L, item.integer); break;
    case REPLY_STATUS: push_tagged(L, "ok", item.text); break;
    case REPLY_ERROR: push_tagged(L, "err", item.text); break;
    case REPLY_BULK:
    case REPLY_DOUBLE:
    case REPLY_VERBATIM: api_push(L, item.text); break;
    default: push_list(L, rest, item.count, depth);
    }
}

static G_GNUC_NO_INLINE void push_list(lua_State *L, Str *rest, size_t count, int depth) {
    /* Only a script's reply nests deeper than the stack that Lua guarantees. */
    if (depth > LUA_MINSTACK / 2) luaL_checkstack(L, 3, NULL);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 1; i <= count; i++) {
        push_item(L, rest, depth + 1);
        lua_rawseti(L, -2, (lua_Integer)i);
    }
}

void api_push_reply(lua_State *L, Str reply) {
    budget_owe_copying(L, 4 * reply.length); /* for the model's part in it, too */
    push_item(L, &reply, 0);
}

static int fail(lua_State *L, bool raises, Str message) {
    if (!raises) {
        push_tagged(L, "err", message);
        return 1;
    }
    api_push(L, message);
    return lua_error(L);
}

static int return_reply(lua_State *L, G_GNUC_UNUSED int status, lua_KContext raises) {
    Str reply = link_take_reply(&process_of(L)->actor->link), rest = reply;
    if (reply.length == 0) return fail(L, raises, str_of(lost_connection));
    ReplyItem first = reply_next(&rest);
    if (first.type == REPLY_ERROR) return fail(L, raises, first.text);
    api_push_reply(L, reply);
    return 1;
}

/* A Lua actor gets one reply to each command, and nothing else. */
static bool asks_for_messages(Str name) {
    if (name.length == strlen("MONITOR")) return str_is(name, "MONITOR");
    return name.length >= strlen("SUBSCRIBE") &&
           (str_is(name, "SUBSCRIBE") || str_is(name, "UNSUBSCRIBE") ||
            str_is(name, "PSUBSCRIBE") || str_is(name, "PUNSUBSCRIBE"));
}

static int send_command(lua_State *L, bool raises) {
    Process *process = process_acting(L, raises ? "redis.call" : "redis.pcall");
    Words *words = &process->words;
    api_read_words(L, words);
    if (asks_for_messages(words->items[0]))
        return fail(L, raises, STR("ERR This Redis command is not allowed from script"));
    if (thread_send(process->waits_in, &process->actor->link, words->items, words->count))
        return return_reply(L, LUA_OK, raises);
    return lua_yieldk(L, 0, raises, return_reply);
}

static int redis_call(lua_State *L) {
    return send_command(L, true);
}

static int redis_pcall(lua_State *L) {
    return send_command(L, false);
}

void api_open_redis(lua_State *L) {
    api_add(L, "redis", (luaL_Reg[]){{"call", redis_call}, {"pcall", redis_pcall}, {NULL, NULL}});
}
