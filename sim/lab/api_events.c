/* The run so far, as a lab's checks read it. An event is a step, or one change within a step. Its
 * fields are fetched when asked for, since a check reads few of them. */
#include "lab/code.h"

#define EVENT_TYPE "event"

typedef struct {
    const Step *step;
    const Change *change; /* or NULL */
} Event;

/* In the order of StepKind, then of ChangeKind. */
static const char *const kinds[] = {
    "command", "reply", "service",  "effect",  "fault",   "start",     "exit",
    "error",   "print", "note",     "added",   "read",    "delivered", "redelivered",
    "claimed", "acked", "released", "dropped", "deleted", "trimmed",   NULL};
enum { FIRST_CHANGE = STEP_NOTE + 1 };

typedef enum {
    FIELD_KIND,
    FIELD_STEP,
    FIELD_TIME,
    FIELD_ACTOR,
    FIELD_LINE,
    FIELD_COMMAND,
    FIELD_WORDS,
    FIELD_REPLY,
    FIELD_TEXT,
    FIELD_JOB,
    FIELD_FAULT,
    FIELD_ID,
    FIELD_STREAM,
    FIELD_GROUP,
    FIELD_CONSUMER,
    FIELD_PREVIOUS,
    FIELD_IDLE,
    FIELD_DELIVERIES,
} Field;
static const char *const fields[] = {
    "kind", "step",  "time", "actor",  "line",  "command",  "words",    "reply", "text",
    "job",  "fault", "id",   "stream", "group", "consumer", "previous", "idle",  "deliveries"};

/* Every function here has the events' metatable, or for __index the fields, as its upvalue. */
static void push_event(lua_State *L, const Step *step, const Change *change) {
    *(Event *)lua_newuserdatauv(L, sizeof(Event), 0) = (Event){step, change};
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setmetatable(L, -2);
}

static void push_unless_empty(lua_State *L, Str text) {
    if (text.length)
        api_push(L, text);
    else
        lua_pushnil(L);
}

static void push_change_field(lua_State *L, const Change *change, Field field) {
    char id[ID_TEXT_MAX];
    switch (field) {
    case FIELD_ID: lua_pushlstring(L, id, id_to_text(change->id, id)); break;
    case FIELD_STREAM: api_push(L, change->key); break;
    case FIELD_GROUP: push_unless_empty(L, change->group); break;
    case FIELD_CONSUMER: push_unless_empty(L, change->consumer); break;
    case FIELD_PREVIOUS: push_unless_empty(L, change->previous); break;
    case FIELD_IDLE: lua_pushinteger(L, change->idle_ms); break;
    default: lua_pushinteger(L, change->deliveries);
    }
}

/* A command's name in capitals; a service's as it is. */
static void push_name(lua_State *L, const Step *step) {
    char name[64];
    size_t length = step->word_count ? MIN(step->words[0].length, sizeof name) : 0;
    for (size_t i = 0; i < length; i++) {
        name[i] = step->words[0].data[i];
        if (step->kind != STEP_SERVICE) name[i] = g_ascii_toupper(name[i]);
    }
    push_unless_empty(L, (Str){name, length});
}

static void push_words(lua_State *L, const Step *step) {
    lua_createtable(L, (int)step->word_count, 0);
    for (size_t i = 0; i < step->word_count; i++) {
        api_push(L, step->words[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static int index_event(lua_State *L) {
    const Event *event = lua_touserdata(L, 1);
    const Step *step = event->step;
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        return luaL_error(L, "an event has no field '%s'", luaL_tolstring(L, 2, NULL));
    Field field = (Field)lua_tointeger(L, -1);
    switch (field) {
    case FIELD_KIND:
        api_push(L, str_of(kinds[event->change ? FIRST_CHANGE + event->change->kind : step->kind]));
        break;
    case FIELD_STEP: lua_pushinteger(L, (lua_Integer)step->number); break;
    case FIELD_TIME: lua_pushinteger(L, step->time_ms); break;
    case FIELD_ACTOR: api_push(L, str_of(step->actor)); break;
    case FIELD_LINE: lua_pushinteger(L, step->line); break;
    case FIELD_COMMAND: push_name(L, step); break;
    case FIELD_WORDS: push_words(L, step); break;
    case FIELD_TEXT: push_unless_empty(L, step->text); break;
    case FIELD_JOB: push_unless_empty(L, step->job); break;
    case FIELD_FAULT:
        push_unless_empty(L, str_of(step->kind == STEP_FAULT ? fault_kind_name(step->fault) : ""));
        break;
    case FIELD_REPLY:
        if (!step->reply.length) return 0;
        api_push_reply(L, step->reply);
        break;
    default:
        if (!event->change) return 0;
        push_change_field(L, event->change, field);
    }
    return 1;
}

static const Trace *trace_of(lua_State *L) {
    const Trace *trace = vm_of(L)->stage->world->trace;
    if (!trace) luaL_error(L, "there are no events while a lab loads");
    budget_spend_instructions(L, (int64_t)trace_length(trace));
    return trace;
}

/* sim.events(kind, ...) */
static int sim_events(lua_State *L) {
    const Trace *trace = trace_of(L);
    unsigned wanted = 0;
    for (int i = lua_gettop(L); i > 0; i--) wanted |= 1U << luaL_checkoption(L, i, NULL, kinds);
    lua_Integer count = 0;
    lua_createtable(L, 16, 0);
    for (size_t number = 1, last = trace_length(trace); number <= last; number++) {
        const Step *step = trace_step(trace, number);
        if (wanted >> step->kind & 1) {
            push_event(L, step, NULL);
            lua_rawseti(L, -2, ++count);
        }
        for (size_t i = 0; i < step->change_count; i++) {
            if (!(wanted >> (FIRST_CHANGE + step->changes[i].kind) & 1)) continue;
            push_event(L, step, &step->changes[i]);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

enum { MOST_NAMES = 16, REMEMBERED = 8 };

static bool has_same_words(const Step *a, const Step *b) {
    if (a->actor != b->actor || a->word_count != b->word_count) return false;
    for (size_t i = a->word_count; i-- > 0;)
        if (!str_equal(a->words[i], b->words[i])) return false;
    return true;
}

static bool is_among(const Step *const *steps, lua_Integer count, const Step *step) {
    for (lua_Integer i = 0; i < MIN(count, REMEMBERED); i++)
        if (has_same_words(steps[i], step)) return true;
    return false;
}

static int list_commands(lua_State *L, bool with_repeats) {
    const Trace *trace = trace_of(L);
    World *world = vm_of(L)->stage->world;
    Str names[MOST_NAMES];
    int name_count = lua_gettop(L);
    luaL_argcheck(L, name_count <= MOST_NAMES, name_count, "too many names");
    for (int i = 0; i < name_count; i++) names[i] = api_check_str(L, i + 1);

    const Step *recent[REMEMBERED];
    lua_Integer count = 0;
    lua_createtable(L, 16, 0);
    for (size_t number = 1, last = trace_length(trace); number <= last; number++) {
        const Step *step = trace_step(trace, number);
        if (step->kind != STEP_COMMAND) continue;
        bool is_wanted = name_count == 0;
        for (int i = 0; i < name_count; i++)
            is_wanted |=
                step->words[0].length == names[i].length && str_is(step->words[0], names[i].data);
        if (!is_wanted || (!with_repeats && is_among(recent, count, step)) ||
            (!step->source && world_find_actor(world, step->actor)->staff))
            continue;
        recent[count % REMEMBERED] = step;
        push_event(L, step, NULL);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

/* sim.commands(name, ...): those that others than the lab itself sent. */
static int sim_commands(lua_State *L) {
    return list_commands(L, true);
}

/* The same without a loop's repeats, for a rule that goes by the words alone. */
static int sim_distinct(lua_State *L) {
    return list_commands(L, false);
}

/* sim.effect(text, job): the outside world saw this. Returns the event. */
static int sim_effect(lua_State *L) {
    Process *process = process_of(L);
    World *world = process->stage->world;
    Step step = {.kind = STEP_EFFECT, .text = api_check_str(L, 1), .job = api_opt_str(L, 2)};
    service_announce(process, step.job, 0);
    process->stage->idle_waits = 0;
    world_record(world, process->actor, &step);
    push_event(L, trace_step(world->trace, step.number), NULL);
    return 1;
}

void api_open_events(lua_State *L) {
    lua_getglobal(L, "sim");
    luaL_newmetatable(L, EVENT_TYPE);
    lua_createtable(L, 0, G_N_ELEMENTS(fields));
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, fields[i]);
    }
    lua_pushcclosure(L, index_event, 1);
    lua_setfield(L, -2, "__index");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    luaL_setfuncs(L,
                  (luaL_Reg[]){{"events", sim_events},
                               {"commands", sim_commands},
                               {"distinct", sim_distinct},
                               {"effect", sim_effect},
                               {NULL, NULL}},
                  1);
    lua_pop(L, 1);
}
