/* redis.call and redis.pcall: a command's way from Lua to the world and back, with the points at
 * which a fault can strike. */
#include <math.h>

#include "base/limits.h"
#include "lua/api.h"

enum { COMMAND_MS = 1 }; /* what a student's command takes in a lab */

static const char lost_connection[] =
    "CONNECTION lost before the reply came: the command may or may not have been executed";

/* A float with a whole value goes as an integer, any other with as few digits as identify it. */
static Str number_text(lua_State *L, int index, char text[G_ASCII_DTOSTR_BUF_SIZE]) {
    int is_whole;
    lua_Integer whole = lua_tointegerx(L, index, &is_whole);
    if (is_whole) return (Str){text, int_to_text(whole, text)};
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    double number = lua_tonumber(L, index);
    if (isnan(number)) return STR("nan");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, formats[i], number),
                           NULL) == number)
            break;
    return str_of(text);
}

void api_read_words(lua_State *L, Words *words) {
    int count = lua_gettop(L);
    if (count == 0) luaL_error(L, "name a command, as in redis.call(\"XLEN\", \"jobs\")");
    char *digits = words_begin(words, (size_t)count * G_ASCII_DTOSTR_BUF_SIZE);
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
            luaL_error(L, "word %d of the command is %s%s; each must be a string or a number", i,
                       type == LUA_TNIL ? "" : "a ", lua_typename(L, type));
            return;
        }
    }
    budget_spend_traffic(L, bytes);
}

static void push_tagged(lua_State *L, const char *tag, Str text) {
    lua_createtable(L, 0, 1);
    api_push(L, text);
    lua_setfield(L, -2, tag);
}

static void push_item(lua_State *L, Str *rest) {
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
    default:
        lua_createtable(L, (int)item.count, 0);
        for (size_t i = 1; i <= item.count; i++) {
            push_item(L, rest);
            lua_rawseti(L, -2, (lua_Integer)i);
        }
    }
}

void api_push_reply(lua_State *L, Str reply) {
    budget_owe_copying(L, 4 * reply.length); /* for the model's part in it, too */
    push_item(L, &reply); /* no reply nests as deep as the stack that Lua guarantees */
}

static int fail(lua_State *L, const Process *process, Str message) {
    if (!process->raises) {
        push_tagged(L, "err", message);
        return 1;
    }
    api_push(L, message);
    return lua_error(L);
}

static int answer(lua_State *L, Process *process) {
    GString *inbox = process->actor->inbox;
    Str reply = str_of_buffer(inbox), rest = reply;
    inbox->len = 0;
    if (reply.length == 0) {
        process->was_dropped = false;
        return fail(L, process, str_of(lost_connection));
    }
    ReplyItem first = reply_next(&rest);
    if (first.type == REPLY_ERROR) return fail(L, process, first.text);
    api_push_reply(L, reply);
    return 1;
}

static void lose(Process *process, FaultKind kind, const char *what) {
    Stage *stage = process->stage;
    actor_disconnect(process->actor);
    process->actor->inbox->len = 0;
    g_string_printf(stage->scratch, "loses the connection: %s %.*s is lost", what,
                    (int)MIN(process->action.name.length, 40), process->action.name.data);
    world_record(stage->world, process->actor,
                 &(Step){.kind = STEP_FAULT, .fault = kind, .text = str_of_buffer(stage->scratch)});
}

static void send_command(Process *process) {
    Stage *stage = process->stage;
    if (process->trouble.loses_request) lose(process, FAULT_LOSE_REQUEST, "the request");
    if (process->was_dropped && !(stage->lab && process->actor->staff)) return;
    process->was_dropped = false;
    if (stage->instant_ms != stage->world->now_ms) stage->commands_at_instant = 0;
    stage->instant_ms = stage->world->now_ms;
    if (++stage->commands_at_instant > LIMIT_SCRIPT_COMMANDS_AT_ONCE)
        stage_stop_lua(stage,
                       "endless loop? %ld million commands at one instant. Time passes only in "
                       "sim.sleep and in blocking commands.",
                       LIMIT_SCRIPT_COMMANDS_AT_ONCE / 1000000);
    world_command(process->actor, process->words.items, process->words.count);
    /* Whoever restarts the server knows of it, and connects again as a transcript's client does. */
    if (process->was_dropped && str_is(process->action.name, "SIM")) process->was_dropped = false;
}

/* Keeps the counts by which busy polling and endless waiting are recognised. */
static void weigh(Process *process) {
    Stage *stage = process->stage;
    if (process->actor->wrote || process->actor->got_entries) {
        stage->idle_waits = 0;
        return;
    }
    int64_t second = stage->world->now_ms / 1000;
    if (process->fruitless.second != second) process->fruitless.count = 0;
    process->fruitless.second = second;
    if (++process->fruitless.count <= process->fruitless.peak) return;
    process->fruitless.peak = process->fruitless.count;
    process->fruitless.peak_step = stage->world->steps;
}

enum { PHASE_BEFORE, PHASE_TRAVEL, PHASE_SEND, PHASE_REPLIED, PHASE_RETURN };

static int proceed(lua_State *L, G_GNUC_UNUSED int status, lua_KContext phase) {
    Process *process = process_of(L);
    Actor *actor = process->actor;
    switch (phase) {
    case PHASE_BEFORE:
        plan_meet(actor, ANCHOR_BEFORE, &process->action);
        if (process_is_held(process)) return process_wait(L, 0, PHASE_TRAVEL, proceed);
        G_GNUC_FALLTHROUGH;
    case PHASE_TRAVEL:
        process->trouble = plan_begin(actor, &process->action);
        process->trouble.extra_ms += actor->untrusted ? COMMAND_MS : 0;
        if (process->trouble.extra_ms)
            return process_wait(L, process->trouble.extra_ms, PHASE_SEND, proceed);
        G_GNUC_FALLTHROUGH;
    case PHASE_SEND:
        send_command(process);
        plan_meet(actor, ANCHOR_DURING, &process->action);
        if (actor->state == ACTOR_WAITING) return process_await_reply(L, PHASE_REPLIED, proceed);
        if (process_is_held(process)) return process_wait(L, 0, PHASE_REPLIED, proceed);
        G_GNUC_FALLTHROUGH;
    case PHASE_REPLIED:
        weigh(process);
        if (process->trouble.loses_reply) lose(process, FAULT_LOSE_REPLY, "the reply to");
        process->action.got_entries = actor->got_entries && actor->inbox->len;
        plan_meet(actor, ANCHOR_AFTER, &process->action);
        if (process_is_held(process)) return process_wait(L, 0, PHASE_RETURN, proceed);
        G_GNUC_FALLTHROUGH;
    default: return answer(L, process);
    }
}

static int call_with(lua_State *L, bool raises) {
    Process *process = process_acting(L, "a command");
    api_read_words(L, &process->words);
    process->raises = raises;
    process->action = (Action){.name = process->words.items[0]};
    if (str_is(process->action.name, "SUBSCRIBE") || str_is(process->action.name, "UNSUBSCRIBE"))
        return fail(L, process, STR("ERR This Redis command is not allowed from script"));
    return proceed(L, LUA_OK, PHASE_BEFORE);
}

static int redis_call(lua_State *L) {
    return call_with(L, true);
}

static int redis_pcall(lua_State *L) {
    return call_with(L, false);
}

void api_open_redis(lua_State *L) {
    api_add(L, "redis", (luaL_Reg[]){{"call", redis_call}, {"pcall", redis_pcall}, {NULL, NULL}});
}
