#include "lab/api_events.h"

#include "lab/code.h"
#include "lab/event.h"

static const Trace *trace_of(lua_State *L) {
    const Trace *trace = vm_of(L)->stage->world->trace;
    if (!trace) raise_in(L, "there are no events while a lab loads");
    return trace;
}

static const Trace *whole_trace_of(lua_State *L) {
    budget_spend_instructions(L, (int64_t)trace_length(trace_of(L)));
    return trace_of(L);
}

/* A bit for each kind that is named by the arguments from `first` on. */
static unsigned check_kinds(lua_State *L, int first) {
    unsigned kinds = 0;
    for (int i = lua_gettop(L); i >= first; i--)
        kinds |= 1U << luaL_checkoption(L, i, NULL, event_kinds);
    return kinds;
}

/* sim.events(kind, ...) */
static int sim_events(lua_State *L) {
    const Trace *trace = whole_trace_of(L);
    unsigned wanted = check_kinds(L, 1);
    lua_Integer count = 0;
    lua_createtable(L, 16, 0);
    for (size_t number = 1, last = trace_length(trace); number <= last; number++) {
        const Step *step = trace_skim(trace, number);
        if (wanted >> step->kind & 1) {
            event_push(L, (Event){number, step, NULL});
            lua_rawseti(L, -2, ++count);
        }
        for (size_t i = 0; i < step->change_count; i++) {
            if (!(wanted >> (EVENT_FIRST_CHANGE + step->changes[i].kind) & 1)) continue;
            event_push(L, (Event){number, step, &step->changes[i]});
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

/* The last of these changes to the entry, up to a step. */
static Event last_change(lua_State *L, EntryName entry, size_t number, unsigned changes) {
    const Trace *trace = trace_of(L);
    for (number = MIN(number, trace_length(trace)); number > 0; number--) {
        const Step *step = trace_skim(trace, number);
        if (number % 1024 == 0) budget_spend_instructions(L, 1024);
        for (size_t i = step->change_count; i-- > 0;)
            if (change_is_to(&step->changes[i], entry) && changes >> step->changes[i].kind & 1)
                return (Event){number, step, &step->changes[i]};
    }
    return (Event){0};
}

/* sim.last(entry, step, kind, ...). A job that has not reached the stream has no events. */
static int sim_last(lua_State *L) {
    double step = luaL_optnumber(L, 2, INT32_MAX);
    unsigned changes = check_kinds(L, 3) >> EVENT_FIRST_CHANGE;
    EntryName entry;
    Event found = {0};
    if (event_read_entry(L, 1, trace_of(L), &entry))
        found = last_change(L, entry, (size_t)CLAMP(step, 0, INT32_MAX), changes);
    if (found.step)
        event_push(L, found);
    else
        lua_pushnil(L);
    return 1;
}

/* sim.handed(entry, event) */
static int sim_handed(lua_State *L) {
    enum { HANDING = 1 << CHANGE_DELIVERED | 1 << CHANGE_REDELIVERED | 1 << CHANGE_CLAIMED };
    const Event *event = event_at(L, 2);
    luaL_argexpected(L, event, 2, "event");
    EntryName entry;
    const Step *step = NULL;
    if (event_read_entry(L, 1, trace_of(L), &entry))
        step = last_change(L, entry, event->number, HANDING).step;
    while (step && step->actor != event->step->actor)
        step = last_change(L, entry, step->number - 1, HANDING).step;
    lua_pushboolean(L, step != NULL);
    return 1;
}

/* The words of the argument, which is an event or a list of them. */
static const Str *check_words(lua_State *L, int index, size_t *count) {
    const Event *event = event_at(L, index);
    if (event) {
        *count = event->step->word_count;
        return event->step->words;
    }
    luaL_checktype(L, index, LUA_TTABLE);
    Words *words = &vm_of(L)->stage->words;
    for (words->count = 0; lua_rawgeti(L, index, (lua_Integer)words->count + 1) == LUA_TSTRING;
         lua_pop(L, 1))
        words_add(words, api_check_str(L, -1));
    *count = words->count;
    return words->items;
}

/* sim.option(event, keyword) */
static int sim_option(lua_State *L) {
    const char *keyword = luaL_checkstring(L, 2);
    size_t count;
    const Str *words = check_words(L, 1, &count);
    /* A group or a consumer may be named like an option. */
    bool has_names = count > 1 && str_is(words[0], "XREADGROUP") && str_is(words[1], "GROUP");
    lua_pushnil(L);
    for (size_t i = has_names ? 4 : 1; i + 1 < count; i++) {
        if (str_is(words[i], keyword)) {
            lua_pop(L, 1);
            api_push(L, words[i + 1]);
        }
        if (str_is(words[i], "STREAMS")) break;
    }
    return 1;
}

enum { MOST_NAMES = 16, REMEMBERED = 8 };

static Str bytes_of_words(const Step *step) {
    Str first = step->words[0], last = step->words[step->word_count - 1];
    return (Str){first.data, (size_t)(last.data - first.data) + last.length};
}

static bool has_same_words(const Step *a, const Step *b) {
    if (a->word_count != b->word_count || !str_equal(bytes_of_words(a), bytes_of_words(b)))
        return false;
    size_t differences = 0;
    for (size_t i = 0; i < a->word_count; i++)
        differences |= a->words[i].length ^ b->words[i].length;
    return !differences;
}

static bool is_among(const Step *const *steps, lua_Integer count, const Step *step) {
    for (lua_Integer i = MIN(count, REMEMBERED); i-- > 0;)
        if (steps[i]->actor == step->actor && has_same_words(steps[i], step)) return true;
    return false;
}

static bool is_one_of(Str word, const Str *names, int count) {
    for (int i = 0; i < count; i++)
        if (str_is_keyword(word, names[i])) return true;
    return false;
}

static int list_commands(lua_State *L, bool with_repeats) {
    const Trace *trace = whole_trace_of(L);
    World *world = vm_of(L)->stage->world;
    Str names[MOST_NAMES];
    int name_count = lua_gettop(L);
    luaL_argcheck(L, name_count <= MOST_NAMES, name_count, SENTENCE("too many names"));
    for (int i = 0; i < name_count; i++) names[i] = api_check_str(L, i + 1);

    const Step *recent[REMEMBERED];
    lua_Integer count = 0;
    lua_createtable(L, 16, 0);
    for (size_t number = 1, last = trace_length(trace); number <= last; number++) {
        const Step *step = trace_skim(trace, number);
        if (step->kind != STEP_COMMAND ||
            (name_count && !is_one_of(step->words[0], names, name_count)) ||
            (!with_repeats && is_among(recent, count, step)) ||
            (!step->source && world_actor_of(world, step)->staff))
            continue;
        recent[count % REMEMBERED] = step;
        event_push(L, (Event){number, step, NULL});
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
    service_announce(process->waits_in, step.job, 0);
    world_record(world, process->actor, &step);
    event_push(L, (Event){step.number, trace_step(world->trace, step.number), NULL});
    return 1;
}

void api_open_events(lua_State *L) {
    lua_getglobal(L, "sim");
    event_push_metatable(L);
    luaL_setfuncs(L,
                  (luaL_Reg[]){{"events", sim_events},
                               {"last", sim_last},
                               {"handed", sim_handed},
                               {"option", sim_option},
                               {"commands", sim_commands},
                               {"distinct", sim_distinct},
                               {"effect", sim_effect},
                               {NULL, NULL}},
                  1);
    lua_pop(L, 1);
}
