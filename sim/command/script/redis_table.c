/* The table `redis` of a script. */
#include <math.h>

#include "command/reply.h"
#include "command/script/private.h"
#include "command/table.h"
#include "model/score.h"

/* What a command costs, besides its words and its reply. */
enum { COMMAND_INSTRUCTIONS = 50 };

static int raise_error(lua_State *L, const char *text) {
    convert_push_error(L, str_of(text));
    return lua_error(L);
}

static Str word_at(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TNUMBER) {
        char text[SCORE_TEXT_MAX];
        double number = lua_tonumber(L, index);
        push_str(L, isnan(number) ? str_of(signbit(number) ? "-nan" : "nan")
                                  : (Str){text, score_to_text(number ? number : 0, text)});
        lua_replace(L, index);
    }
    return str_at(L, index);
}

/* Returns the error if the arguments make no command. The words last as long as the call. */
static const char *read_words(lua_State *L, Str **words, size_t *count) {
    *count = (size_t)lua_gettop(L);
    if (*count == 0) return "ERR Please specify at least one argument for this redis lib call";
    *words = lua_newuserdata(L, *count * sizeof(Str));
    size_t bytes = 0;
    for (size_t i = 0; i < *count; i++) {
        if (!lua_isstring(L, (int)i + 1))
            return "ERR Lua redis lib command arguments must be strings or integers";
        (*words)[i] = word_at(L, (int)i + 1);
        bytes += (*words)[i].length + SCANNED_BYTES;
    }
    engine_spend(COMMAND_INSTRUCTIONS + (int64_t)bytes / SCANNED_BYTES);
    return NULL;
}

/* Pushes the reply, and returns whether it is an error. */
static bool send_command(lua_State *L) {
    ScriptRun *run = engine_script();
    Str *words;
    size_t count;
    const char *error = read_words(L, &words, &count);
    if (error) {
        convert_push_error(L, str_of(error));
        return true;
    }
    GString *reply = engine_scratch();
    if (!run->call(run, words, count, reply)) engine_stop(SCRIPT_OUT_OF_MEMORY);
    engine_spend((int64_t)reply->len / SCANNED_BYTES);
    Str rest = str_of_buffer(reply), first = rest;
    convert_push_reply(L, &rest);
    return reply_next(&first).type == REPLY_ERROR;
}

static int redis_call(lua_State *L) {
    return send_command(L) ? lua_error(L) : 1;
}

static int redis_pcall(lua_State *L) {
    send_command(L);
    return 1;
}

static int acl_check_cmd(lua_State *L) {
    Str *words;
    size_t count;
    const char *error = read_words(L, &words, &count);
    if (error) return raise_error(L, error);
    const Command *command = command_of_words(words, count);
    if (!command) return raise_error(L, "ERR Invalid command passed to redis.acl_check_cmd()");
    if (!command_takes(command, count))
        return raise_error(L, "ERR Wrong number of args for redis.acl_check_cmd()");
    lua_pushboolean(L, !(engine_script()->is_restricted && command->flags & COMMAND_ADMIN));
    return 1;
}

static bool has_one_string(lua_State *L) {
    if (lua_gettop(L) == 1 && lua_type(L, 1) == LUA_TSTRING) return true;
    convert_push_error(L, STR("ERR wrong number or type of arguments"));
    return false;
}

static int error_reply(lua_State *L) {
    if (!has_one_string(L)) return 1;
    const char *text = lua_tostring(L, 1);
    convert_push_error(L, str_of(text + (*text == '-')));
    return 1;
}

static int status_reply(lua_State *L) {
    if (!has_one_string(L)) return 1;
    lua_newtable(L);
    lua_pushvalue(L, 1);
    lua_setfield(L, -2, "ok");
    return 1;
}

static int sha1hex(lua_State *L) {
    if (lua_gettop(L) != 1) return raise_error(L, "ERR wrong number of arguments");
    char sha[SHA_LENGTH + 1];
    engine_spend(COMMAND_INSTRUCTIONS + (int64_t)str_at(L, 1).length / 2);
    sha1_text(str_at(L, 1), sha);
    lua_pushstring(L, sha);
    return 1;
}

/* The model has no log. */
static int write_log(lua_State *L) {
    if (lua_gettop(L) < 2) return raise_error(L, "ERR redis.log() requires two arguments or more.");
    if (!lua_isnumber(L, 1))
        return raise_error(L, "ERR First argument must be a number (log level).");
    if (lua_tointeger(L, 1) < 0 || lua_tointeger(L, 1) > 3)
        return raise_error(L, "ERR Invalid log level.");
    return 0;
}

static int setresp(lua_State *L) {
    if (lua_gettop(L) != 1) return raise_error(L, "ERR redis.setresp() requires one argument.");
    lua_Integer version = lua_tointeger(L, 1);
    if (version != 2 && version != 3) return raise_error(L, "ERR RESP version must be 2 or 3.");
    engine_script()->resp3 = version == 3;
    return 0;
}

static int set_repl(lua_State *L) {
    if (lua_gettop(L) != 1) return raise_error(L, "ERR redis.set_repl() requires one argument.");
    lua_Integer flags = lua_tointeger(L, 1);
    if (flags < 0 || flags > REPL_ALL)
        return raise_error(
            L, "ERR Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.");
    engine_script()->repl = (unsigned)flags;
    return 0;
}

/* A script's effects are always what is replicated. */
static int replicate_commands(lua_State *L) {
    lua_pushboolean(L, true);
    return 1;
}

/* These two do something only under Redis's debugger. */

static int breakpoint(lua_State *L) {
    lua_pushboolean(L, false);
    return 1;
}

static int debug(G_GNUC_UNUSED lua_State *L) {
    return 0;
}

void redis_table_open(lua_State *L) {
    static const luaL_Reg functions[] = {{"call", redis_call},
                                         {"pcall", redis_pcall},
                                         {"error_reply", error_reply},
                                         {"status_reply", status_reply},
                                         {"sha1hex", sha1hex},
                                         {"log", write_log},
                                         {"setresp", setresp},
                                         {"set_repl", set_repl},
                                         {"acl_check_cmd", acl_check_cmd},
                                         {"replicate_commands", replicate_commands},
                                         {"breakpoint", breakpoint},
                                         {"debug", debug},
                                         {0}};
    static const struct {
        const char *name;
        int value;
    } numbers[] = {{"LOG_DEBUG", 0},
                   {"LOG_VERBOSE", 1},
                   {"LOG_NOTICE", 2},
                   {"LOG_WARNING", 3},
                   {"REPL_NONE", 0},
                   {"REPL_AOF", REPL_AOF},
                   {"REPL_SLAVE", REPL_REPLICA},
                   {"REPL_REPLICA", REPL_REPLICA},
                   {"REPL_ALL", REPL_ALL},
                   {"REDIS_VERSION_NUM", REDIS_VERSION_NUMBER}};
    luaL_register(L, "redis", functions);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        lua_pushinteger(L, numbers[i].value);
        lua_setfield(L, -2, numbers[i].name);
    }
    lua_pushliteral(L, REDIS_VERSION);
    lua_setfield(L, -2, "REDIS_VERSION");
}
