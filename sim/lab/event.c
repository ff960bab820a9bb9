#include "lab/event.h"

#include "base/translation.h"
#include "lab/step_text.h"

const char *const event_kinds[] = {
    [STEP_COMMAND] = "command",
    [STEP_REPLY] = "reply",
    [STEP_SERVICE] = "service",
    [STEP_EFFECT] = "effect",
    [STEP_FAULT] = "fault",
    [STEP_UNSENT] = "unsent",
    [STEP_START] = "start",
    [STEP_EXIT] = "exit",
    [STEP_ERROR] = "error",
    [STEP_PRINT] = "print",
    [STEP_NOTE] = "note",
    [EVENT_FIRST_CHANGE + CHANGE_ADDED] = "added",
    [EVENT_FIRST_CHANGE + CHANGE_READ] = "read",
    [EVENT_FIRST_CHANGE + CHANGE_DELIVERED] = "delivered",
    [EVENT_FIRST_CHANGE + CHANGE_REDELIVERED] = "redelivered",
    [EVENT_FIRST_CHANGE + CHANGE_CLAIMED] = "claimed",
    [EVENT_FIRST_CHANGE + CHANGE_ACKED] = "acked",
    [EVENT_FIRST_CHANGE + CHANGE_RELEASED] = "released",
    [EVENT_FIRST_CHANGE + CHANGE_DROPPED] = "dropped",
    [EVENT_FIRST_CHANGE + CHANGE_DELETED] = "deleted",
    [EVENT_FIRST_CHANGE + CHANGE_TRIMMED] = "trimmed",
    [EVENT_FIRST_CHANGE + CHANGE_LOST] = "lost",
    [EVENT_FIRST_CHANGE + CHANGE_UNDELIVERED] = "undelivered",
    [EVENT_FIRST_CHANGE + CHANGE_UNACKED] = "unacked",
    [EVENT_FIRST_CHANGE + CHANGE_UNCLAIMED] = "unclaimed",
    [EVENT_FIRST_CHANGE + CHANGE_RESTORED] = "restored",
    NULL,
};
/* api_events.c keeps a set of kinds in the bits of an `unsigned`. */
G_STATIC_ASSERT(G_N_ELEMENTS(event_kinds) - 1 <= 32);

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
    FIELD_IN_SCRIPT,
    FIELD_ID,
    FIELD_STREAM,
    FIELD_GROUP,
    FIELD_CONSUMER,
    FIELD_PREVIOUS,
    FIELD_IDLE,
    FIELD_DELIVERIES,
} Field;
static const char *const fields[] = {"kind",     "step",      "time",  "actor",     "line",
                                     "command",  "words",     "reply", "text",      "job",
                                     "fault",    "in_script", "id",    "stream",    "group",
                                     "consumer", "previous",  "idle",  "deliveries"};

void event_push(lua_State *L, Event event) {
    *(Event *)lua_newuserdatauv(L, sizeof(Event), 0) = event;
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

static void push_text(lua_State *L, const Step *step) {
    GString *text = g_string_truncate(vm_of(L)->stage->scratch, 0);
    const char *language = translation_switch(NULL); /* a lab's code reads English */
    step_append_text(text, step);
    translation_switch(language);
    push_unless_empty(L, str_of_buffer(text));
}

static void push_words(lua_State *L, const Step *step) {
    lua_createtable(L, (int)step->word_count, 0);
    for (size_t i = 0; i < step->word_count; i++) {
        api_push(L, step->words[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

/* Its upvalue is the Fields by name. */
static int index_event(lua_State *L) {
    const Event *event = lua_touserdata(L, 1);
    const Step *step = event->step;
    lua_pushvalue(L, 2);
    if (lua_rawget(L, lua_upvalueindex(1)) == LUA_TNIL)
        return raise_in(L, "an event has no field '{name}'",
                        PLACE(name, luaL_tolstring(L, 2, NULL)));
    Field field = (Field)lua_tointeger(L, -1);
    switch (field) {
    case FIELD_KIND:
        api_push(L, str_of(event_kinds[event->change ? EVENT_FIRST_CHANGE + event->change->kind
                                                     : step->kind]));
        break;
    case FIELD_STEP: lua_pushinteger(L, (lua_Integer)event->number); break;
    case FIELD_TIME:
        lua_pushinteger(L, trace_time_ms(vm_of(L)->stage->world->trace, event->number));
        break;
    case FIELD_ACTOR: api_push(L, str_of(step->actor)); break;
    case FIELD_LINE: lua_pushinteger(L, step->line); break;
    case FIELD_COMMAND: push_name(L, step); break;
    case FIELD_WORDS: push_words(L, step); break;
    case FIELD_TEXT: push_text(L, step); break;
    case FIELD_JOB: push_unless_empty(L, step->job); break;
    case FIELD_FAULT:
        push_unless_empty(L, str_of(step->kind == STEP_FAULT ? fault_kind_name(step->fault) : ""));
        break;
    case FIELD_IN_SCRIPT: lua_pushboolean(L, step->in_script); break;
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

void event_push_metatable(lua_State *L) {
    luaL_newmetatable(L, "event");
    lua_createtable(L, 0, G_N_ELEMENTS(fields));
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        lua_pushinteger(L, (lua_Integer)i);
        lua_setfield(L, -2, fields[i]);
    }
    lua_pushcclosure(L, index_event, 1);
    lua_setfield(L, -2, "__index");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
}

bool event_read_entry(lua_State *L, int index, const Trace *trace, EntryName *entry) {
    *entry = (EntryName){0};
    int top = lua_gettop(L);
    if (lua_istable(L, index) || event_at(L, index)) {
        if (lua_getfield(L, index, "stream") == LUA_TSTRING) entry->key = api_check_str(L, -1);
        lua_getfield(L, index, "id");
        index = lua_gettop(L);
    }
    bool has_id = lua_isstring(L, index) && id_parse(api_check_str(L, index), 0, &entry->id);
    lua_settop(L, top);
    return has_id && (entry->key.data || entry_find(trace, entry));
}

void event_read_blame(lua_State *L, int blame, const Trace *trace, Failure *failure) {
    EntryName entry;
    if (event_read_entry(L, blame, trace, &entry) && entry_find(trace, &entry)) {
        failure->key = entry.key;
        failure->id = entry.id;
    }
    /* A raw look, since the table may stand in for an event, which has no such field. */
    lua_pushliteral(L, "because");
    if (!lua_istable(L, blame) || lua_rawget(L, blame) != LUA_TTABLE) return;
    int because = lua_gettop(L);
    for (lua_Integer i = 1; i <= FAILURE_MOST_CAUSES && lua_geti(L, because, i) != LUA_TNIL; i++) {
        lua_getfield(L, -1, "step");
        failure->causes[failure->cause_count++] = (size_t)lua_tointeger(L, -1);
        lua_settop(L, because);
    }
}
