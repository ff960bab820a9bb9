#include "lua/stage.h"

#include "base/phrasebook.h"
#include "base/text.h"
#include "base/translation.h"
#include "lua/advice.h"
#include "lua/watchdog.h"
#include "world/plan.h"

static void process_free(Process *process) {
    if (process->actor->context == process) actor_detach(process->actor);
    process->waits_in->service.runner = NULL;
    if (process->arguments) g_string_free(process->arguments, TRUE);
    words_clear(&process->words);
    g_free(process);
}

Stage *stage_new(World *world) {
    Stage *stage = g_new(Stage, 1);
    *stage = (Stage){.world = world,
                     .processes = g_ptr_array_new_full(8, (GDestroyNotify)process_free),
                     .vms = g_ptr_array_new_full(8, (GDestroyNotify)vm_give_back),
                     .scratch = g_string_new(NULL)};
    return stage;
}

void stage_free(Stage *stage) {
    if (stage->guest) stage->guest->language->leave(stage->guest);
    stage->world->lab = (WorldLab){0};
    g_ptr_array_unref(stage->processes);
    g_ptr_array_unref(stage->vms);
    g_string_free(stage->scratch, TRUE);
    words_clear(&stage->words);
    g_clear_error(&stage->error);
    g_free(stage);
}

bool stage_guard(Stage *stage, void (*body)(Stage *stage, void *context), void *context) {
    jmp_buf escape;
    stage->escape = &escape;
    const Watched watched = {budget_look_soon, stage, &stage->world->script_instructions},
                  *outer = watchdog_watch(&watched);
    if (setjmp(escape) == 0) body(stage, context);
    watchdog_watch(outer);
    stage->escape = NULL;
    stage->running = NULL;
    stage->current = NULL;
    return !stage->error;
}

void stage_play(Stage *stage) {
    Process *first = stage->processes->pdata[0];
    Actor *scenario = first->actor;
    while (scenario->state != ACTOR_FINISHED && !world_is_over(stage->world)) {
        if (world_fire_next(stage->world)) continue;
        if (scenario->state == ACTOR_CRASHED) return;
        stage->current = first;
        stage->running = first->coroutine;
        stage_blame(stage, "blocked for ever: nothing is scheduled that could wake this "
                           "command. Give BLOCK a timeout, or start an actor that adds entries.");
    }
    /* Someone in the viewer may still want to send a command, or to let time pass. */
    while (stage->world->steps >= stage->world->next_fault_step) plan_strike_at_step(stage->world);
}

void stage_print(Stage *stage, Str line) {
    if (!stage->output) return;
    text_append_safe(g_string_truncate(stage->scratch, 0), line);
    stage->output(stage->output_context, str_of_buffer(g_string_append_c(stage->scratch, '\n')));
}

bool stage_resume(Stage *stage, lua_State *thread, int arguments) {
    lua_State *outer = stage->running;
    stage->running = thread;
    int results, status = lua_resume(thread, NULL, arguments, &results);
    if (status > LUA_YIELD) stage_stop_on_error(stage, thread);
    stage->running = outer;
    return status == LUA_OK;
}

void stage_call(Stage *stage, lua_State *thread, int arguments, int results) {
    Process *process = g_steal_pointer(&stage->current);
    int base = lua_gettop(thread) - arguments - 1;
    stage_resume(stage, thread, arguments);
    lua_settop(thread, base + results);
    stage->current = process;
}

static G_GNUC_NORETURN void escape(Stage *stage, Str told) {
    Actor *actor = stage->current ? stage->current->actor : NULL;
    if (actor && stage->error_source == actor->source) actor->line = stage->error_line;
    world_record(stage->world, actor, &(Step){.kind = STEP_ERROR, .text = told});
    longjmp(*stage->escape, 1);
}

void stage_stop(Stage *stage, Status status, const char *message) {
    g_clear_error(&stage->error);
    fail_with(&stage->error, status, "{message}", PLACE(message, message));
    escape(stage, str_of(message));
}

void stage_blame_actor(Stage *stage, Actor *actor, Status status, const char *sentence,
                       const Place *places) {
    /* The line of code belongs below the first line of the message. */
    char *message = say_new(sentence, places);
    size_t first = strcspn(message, "\n");
    stage->error_source = actor->source;
    stage->error_line = actor->line;
    g_clear_error(&stage->error);
    fail_at(&stage->error, status, actor->source, actor->line, "{message}",
            PLACE(message, ((Str){message, first})));
    char *bare = stage->error->message;
    stage->error->message = g_strconcat(bare, message + first, NULL);
    world_record(stage->world, actor, &(Step){.kind = STEP_ERROR, .text = {message, first}});
    g_free(bare);
    g_free(message);
    longjmp(*stage->escape, 1);
}

/* The innermost line of the program's own file, or failing that of a module that it loaded. */
static void locate(Stage *stage, lua_State *thread) {
    const Program *program = vm_of(thread)->program;
    stage->error_source = NULL;
    lua_Debug frame;
    for (int level = 0; level < 200 && lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "Sl", &frame);
        const Source *source = program_source_of(program, frame.short_src);
        if (!source || (stage->error_source && source != program->source)) continue;
        stage->error_source = source;
        stage->error_line = frame.currentline;
        if (source == program->source) return;
    }
}

/* Lua starts its own messages with "chunk:line: ". That is where a syntax error is. */
static const char *take_position(Stage *stage, const Program *program, const char *message) {
    const char *colon = strchr(message, ':');
    if (!colon || !g_ascii_isdigit(colon[1])) return message;
    g_autofree char *chunk = g_strndup(message, (size_t)(colon - message));
    const Source *source = program_source_of(program, chunk);
    char *end;
    gint64 line = g_ascii_strtoll(colon + 1, &end, 10);
    if (!source || line > INT_MAX || !g_str_has_prefix(end, ": ")) return message;
    bool is_elsewhere = source != program->source && stage->error_source == program->source;
    if (is_elsewhere) return message;
    stage->error_source = source;
    stage->error_line = (int)line;
    return end + 2;
}

/* luaL_argerror puts our reason in brackets, after Lua's own words. */
static bool translate_bad_argument(GString *out, const char *message) {
    const char *open = strstr(message, " (");
    if (!open || !g_str_has_suffix(open, ")")) return false;
    g_autofree char *reason = g_strndup(open + 2, strlen(open) - 3);
    const char *translated = translation_of(reason);
    if (translated != reason)
        g_string_printf(out, "%.*s (%s)", (int)(open - message), message, translated);
    return translated != reason;
}

/* Lua's own errors and a student's stay as they are. */
static void translate_error(const Vm *vm, const char *message) {
    size_t length = strlen(message);
    if (vm->raised->len && g_str_has_suffix(message, vm->raised->str))
        g_string_prepend_len(vm->raised_as_shown, message, (gssize)(length - vm->raised->len));
    else if (translate_bad_argument(vm->raised_as_shown, message))
        return;
    else if (vm->program->role == ROLE_LAB)
        g_string_assign(vm->raised_as_shown, phrasebook_find(str_of(message)).data);
    else
        g_string_assign(vm->raised_as_shown, message);
}

/* The message is in stage->scratch, in English, by which the advice is chosen. If it is translated
 * already, that is in the thread's raised_as_shown. */
static G_GNUC_NORETURN void blame(Stage *stage, lua_State *thread, bool is_translated) {
    const Program *program = vm_of(thread)->program;
    locate(stage, thread);
    const char *message = take_position(stage, program, stage->scratch->str);
    if (!stage->error_source) stage->error_source = program->source;

    const Vm *vm = vm_of(thread);
    if (!is_translated) translate_error(vm, message);
    const char *shown = vm->raised_as_shown->str;

    g_clear_error(&stage->error);
    bool has_no_verdict =
        program->role == ROLE_LAB || (program->role == ROLE_STUDENT && stage->timed_out);
    fail_at(&stage->error, has_no_verdict ? STATUS_BROKEN : STATUS_WRONG, stage->error_source,
            stage->error_line, "{message}", PLACE(message, shown));
    bool is_ours = vm->advice && g_str_has_suffix(message, vm->raised->str);
    const char *advice = advice_for(
        (Mishap){message, is_ours ? vm->advice : NULL, stage->error_source, stage->error_line});
    if (advice) {
        g_autofree char *said = say(advice);
        char *bare = stage->error->message;
        stage->error->message = g_strconcat(bare, "\n", said, NULL);
        g_free(bare);
    }
    escape(stage, str_of(shown));
}

void stage_blame_sentence(Stage *stage, bool ran_away, const char *sentence, const Place *places) {
    stage->ran_away = ran_away;
    say_append(g_string_truncate(stage->scratch, 0), sentence, places);
    if (!stage->running) stage_stop(stage, STATUS_BROKEN, stage->scratch->str);
    g_string_assign(vm_of(stage->running)->raised_as_shown, stage->scratch->str);
    say_append_english(g_string_truncate(stage->scratch, 0), sentence, places);
    blame(stage, stage->running, true);
}

/* The text of an error that is not itself text: what its __tostring returns, or else the `err` of
 * what redis.pcall returned. */
static int describe_error(lua_State *L) {
    if (luaL_callmeta(L, 1, "__tostring") || !lua_istable(L, 1)) return 1;
    lua_pushliteral(L, "err");
    lua_rawget(L, 1);
    return 1;
}

/* The dead coroutine can run nothing, and its stack is still needed, so this takes a new one. The
 * budget applies there too. If __tostring itself raises an error, that is the text. */
static lua_State *describe_in_new_coroutine(Stage *stage, lua_State *dead) {
    lua_State *state = vm_of(dead)->state;
    lua_State *describer = stage->running = lua_newthread(state);
    lua_pushcfunction(describer, describe_error);
    lua_xmove(dead, describer, 1);
    lua_pcall(describer, 1, 1, 0);
    return describer;
}

void stage_stop_on_error(Stage *stage, lua_State *thread) {
    stage->running = thread;
    if (vm_of(thread)->usage->exhausted) budget_spend_instructions(thread, 0);
    lua_State *holder =
        lua_isstring(thread, -1) ? thread : describe_in_new_coroutine(stage, thread);
    Str message =
        str_of(translation_of(SENTENCE("error() was called with something that is not a message")));
    if (lua_isstring(holder, -1)) message.data = lua_tolstring(holder, -1, &message.length);
    text_append_short(g_string_truncate(stage->scratch, 0), message, 600);
    blame(stage, thread, false);
}
