#include "lab/play.h"

#include "base/diff.h"
#include "base/phrasebook.h"
#include "base/text.h"
#include "lab/code.h"
#include "lab/event.h"
#include "lab/values.h"

static void copy_fields(lua_State *L, int into) {
    for (lua_pushnil(L); lua_istable(L, -2) && lua_next(L, -2); lua_rawset(L, into)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_settop(L, into);
}

/* Pushes the table that a lab's functions get: the plain setting, overlaid with this schedule's. */
static void push_run(lua_State *L, int lab, const Playing *playing) {
    const Schedule *schedule = playing->schedule;
    lua_createtable(L, 0, 8);
    int run = lua_gettop(L);
    lua_getfield(L, lab, "setting");
    copy_fields(L, run);
    if (schedule->setting == SETTING_STORY) {
        lua_getfield(L, lab, "story");
        copy_fields(L, run);
    } else if (schedule->setting >= SETTING_DIRECTED && !playing->target->lab->kind->has_sections) {
        lua_getfield(L, lab, "directed");
        lua_rawgeti(L, -1, schedule->setting - SETTING_DIRECTED + 1);
        copy_fields(L, run);
    }
    if (schedule->values) {
        values_push(L, schedule->values);
        copy_fields(L, run);
    }
    lua_pushinteger(L, lab_jobs(playing->target->lab, schedule));
    lua_setfield(L, run, "jobs");
    lua_pushinteger(L, (lua_Integer)schedule->seed);
    lua_setfield(L, run, "seed");
    lua_pushboolean(L, schedule->setting == SETTING_STORY);
    lua_setfield(L, run, "story");
    lua_pushvalue(L, run);
    lua_setfield(L, LUA_REGISTRYINDEX, RUN_KEY);
}

static void play(Stage *stage, void *context) {
    Playing *playing = context;
    stage->student = playing->target->program;
    stage->guest = playing->target->guest;
    stage_host_lab(stage, playing->target->lab->code->program);
    lua_State *thread = stage->lab->thread; /* it holds the lab's table */
    lua_getfield(thread, 1, "play");
    push_run(thread, 1, playing);
    lua_remove(thread, 1);
    process_adopt(stage, "lab", thread);
    stage_play(stage);
}

/* Calls the function on top with the run table. */
static void call_with_run(lua_State *L, int results) {
    lua_getfield(L, LUA_REGISTRYINDEX, RUN_KEY);
    lua_call(L, 1, results);
}

static int take_outcome(lua_State *L) {
    Run *run = ((Playing *)lua_touserdata(L, 1))->run;
    lua_getfield(L, LUA_REGISTRYINDEX, LAB_KEY);
    if (lua_getfield(L, -1, "outcome") != LUA_TFUNCTION) return 0;
    call_with_run(L, 1);
    if (!lua_istable(L, -1)) return raise_in(L, "outcome must return a list of lines");
    int lines = lua_gettop(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (lua_Integer i = 1, count = luaL_len(L, lines); i <= count; i++) {
        lua_rawgeti(L, lines, i);
        if (!lua_isstring(L, -1))
            return raise_in(L, "line {number} of the outcome is not text", PLACE(number, i));
        luaL_addvalue(&text);
        luaL_addchar(&text, '\n');
    }
    luaL_pushresult(&text);
    GString *safe = g_string_new(NULL);
    text_append_safe(safe, api_check_str(L, -1));
    run->outcome = g_string_free(safe, FALSE);
    return 0;
}

static char *blamed_text(lua_State *L, int blame, const char *field) {
    return lua_getfield(L, blame, field) == LUA_TSTRING ? g_strdup(lua_tostring(L, -1)) : NULL;
}

/* A judge has returned a message, and a table or an event that says what to blame. */
static void add_failure(lua_State *L, Run *run, size_t check) {
    int blame = lua_gettop(L);
    if (lua_type(L, blame - 1) != LUA_TSTRING)
        raise_in(L, "a judge returns nothing if all is well, and otherwise a message");
    g_array_set_size(run->failures, run->failures->len + 1);
    Failure *failure = &g_array_index(run->failures, Failure, run->failures->len - 1);
    GString *message = g_string_new(NULL);
    text_append_short(message, phrasebook_find(api_check_str(L, blame - 1)), 1000);
    *failure = (Failure){
        .check = check, .message = g_string_free(message, FALSE), .step = run->world->steps};
    if (lua_isnil(L, blame)) return;

    failure->job = blamed_text(L, blame, "job");
    failure->actor = blamed_text(L, blame, "actor");
    event_read_blame(L, blame, run->trace, failure);
    lua_getfield(L, blame, "step");
    lua_Integer step = lua_tointeger(L, -1);
    failure->is_at_step = step > 0 && (size_t)step <= failure->step;
    if (failure->is_at_step) failure->step = (size_t)step;
}

/* Faults and sizes that are each allowed can add up to a run that the handout rules out. */
static bool is_fair(lua_State *L, const Playing *playing) {
    if (playing->schedule->setting != SETTING_PLAIN) return true;
    bool has_rule = lua_getfield(L, -1, "is_fair") == LUA_TFUNCTION;
    if (has_rule) call_with_run(L, 1);
    bool is_allowed = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return !has_rule || is_allowed;
}

static int judge(lua_State *L) {
    Playing *playing = lua_touserdata(L, 1);
    const Lab *lab = playing->target->lab;
    lua_getfield(L, LUA_REGISTRYINDEX, LAB_KEY);
    if (!is_fair(L, playing)) return 0;
    lua_getfield(L, -1, "checks");
    int checks = lua_gettop(L);
    for (size_t check = lab->code->first_declared_check; check < lab->checks->len; check++) {
        if (lab->kind->has_sections && check != lab_section_check(lab, playing->schedule)) continue;
        lua_rawgeti(L, checks, (lua_Integer)(check - lab->code->first_declared_check) + 1);
        lua_getfield(L, -1, "judge");
        call_with_run(L, 2);
        if (lua_toboolean(L, -2)) add_failure(L, playing->run, check);
        lua_settop(L, checks);
    }
    return 0;
}

void lab_call(Stage *stage, lua_CFunction function, void *context) {
    lua_State *thread = lua_newthread(stage->lab->state);
    lua_pushcfunction(thread, function);
    lua_pushlightuserdata(thread, context);
    stage_call(stage, thread, 1, 0);
}

static void call_outcome(Stage *stage, void *playing) {
    lab_call(stage, take_outcome, playing);
}

static void call_judges(Stage *stage, void *playing) {
    lab_call(stage, judge, playing);
}

/* With one fault more or less it is another story, and expected.txt does not apply. */
static bool is_the_story(const Lab *lab, const Schedule *schedule) {
    const Schedule *story = lab_setting(lab, SETTING_STORY)->schedule;
    return lab->kind->has_story && schedule->setting == SETTING_STORY && schedule->jobs == 0 &&
           !schedule->values && schedule->faults->len == story->faults->len;
}

static void compare_outcome(const Lab *lab, Run *run) {
    g_assert(run->outcome);
    g_autoptr(GString) diff = g_string_new(NULL);
    diff_append(diff, (Str){lab->expected->text, lab->expected->length}, str_of(run->outcome));
    if (diff->len == 0) return;
    g_autofree char *expected = phrasebook_lines(lab->expected->text);
    g_autofree char *outcome = phrasebook_lines(run->outcome);
    g_autoptr(GString) shown = g_string_new(NULL);
    diff_append(shown, str_of(expected), str_of(outcome));
    Failure failure = {.check = CHECK_STORY,
                       .message = say("The outcome differs (- is expected, + is yours)."),
                       .diff = g_strdup(shown->len ? shown->str : diff->str),
                       .step = run->world->steps};
    g_array_append_val(run->failures, failure);
}

void play_lab(Playing *playing) {
    Stage *stage = playing->stage;
    const Lab *lab = playing->target->lab;
    phrasebook_open(lab->folder);
    if (lab->kind->before_play && !lab->kind->before_play(playing)) return;
    bool ended = stage_guard(stage, play, playing) && !world_is_over(stage->world);
    if (status_of(stage->error) == STATUS_BROKEN) return;
    if (lab->kind->after_play && ended) {
        if (!lab->kind->after_play(playing)) return;
        ended = !world_is_over(stage->world);
    }
    bool is_story = is_the_story(lab, playing->schedule);
    if (is_story || !playing->options->no_outcome) stage_guard(stage, call_outcome, playing);
    if (!ended || stage->error) return;
    if (is_story && lab->expected) compare_outcome(lab, playing->run);
    stage_guard(stage, call_judges, playing);
    if (lab->kind->after_judges) lab->kind->after_judges(playing);
}
