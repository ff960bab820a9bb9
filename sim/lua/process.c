#include "lua/process.h"

#include "base/draw.h"
#include "base/limits.h"
#include "lua/api.h"
#include "lua/parcel.h"

static void wake(void *subject, uint64_t ticket);

static void wake_at(Process *process, int64_t at_ms) {
    World *world = process->stage->world;
    /* In a lab the seed decides among those due together; the lab's own actors come first. */
    bool shuffled = process->stage->lab && !process->actor->staff;
    timers_add(
        &world->timers,
        (Timer){.at_ms = at_ms,
                .rank = shuffled ? draw(world->seed, process->name_hash, (uint64_t)at_ms) : 0,
                .fire = wake,
                .subject = process,
                .ticket = ++process->ticket});
}

static void received(Actor *actor) {
    Process *process = actor->driver;
    if (!process->awaits_reply) return;
    process->awaits_reply = false;
    wake_at(process, actor->world->now_ms);
}

static void disconnected(Actor *actor) {
    Process *process = actor->driver;
    process->was_dropped = true;
    received(actor);
    if (actor->state == ACTOR_CRASHED) process->ticket++;
}

static void restart(Actor *actor) {
    Process *process = actor->driver;
    if (!process->program) return;
    actor->state = ACTOR_RUNNING;
    actor->stopping = false;
    process->starts_afresh = true;
    wake_at(process, actor->world->now_ms);
}

static void cued(Actor *actor) {
    wake_at(actor->driver, actor->world->now_ms);
}

static Process *process_new(Stage *stage, const char *name) {
    static const ActorHooks hooks = {received, disconnected, restart, cued};
    Process *process = g_new(Process, 1);
    *process = (Process){.stage = stage,
                         .actor = world_actor(stage->world, name),
                         .name_hash = str_hash(str_of(name)),
                         .arguments = g_string_new(NULL),
                         .service_parcel = g_string_new(NULL),
                         .starts_afresh = true};
    process->actor->hooks = &hooks;
    process->actor->driver = process;
    g_ptr_array_add(stage->processes, process);
    return process;
}

Process *process_spawn(Stage *stage, const char *name, Program *program) {
    Process *process = process_new(stage, name);
    process->program = program;
    process->actor->untrusted = program->role == ROLE_STUDENT;
    process->actor->staff = program->role == ROLE_LAB || stage->processes->len == 1;
    process->actor->source = program->role == ROLE_LAB ? NULL : program->source;
    wake_at(process, stage->world->now_ms);
    return process;
}

Process *process_adopt(Stage *stage, const char *name, lua_State *thread) {
    Process *process = process_new(stage, name);
    process->thread = thread;
    process->actor->staff = true;
    wake_at(process, stage->world->now_ms);
    return process;
}

void process_free(Process *process) {
    process->actor->hooks = NULL;
    process->actor->driver = NULL;
    g_string_free(process->arguments, TRUE);
    g_string_free(process->service_parcel, TRUE);
    words_clear(&process->words);
    g_free(process);
}

/* Leaves the function to start and its arguments on the thread. */
static void start(Process *process) {
    Actor *actor = process->actor;
    process->starts_afresh = process->was_dropped = process->awaits_reply = false;
    service_abandon(process);
    actor->inbox->len = 0;
    actor->line = 0;
    if (process->program) {
        if (process->vm)
            arena_restore(process->vm->arena);
        else
            process->vm = program_take(process->program, process->stage);
        process->thread = process->vm->thread;
        if (process->is_forked) lua_settop(process->thread, 0);
        parcel_unpack(process->thread, str_of_buffer(process->arguments));
    }
    Str told = process->starts++ ? STR("restarts") : STR("starts");
    if (!actor->staff) world_record(actor->world, actor, &(Step){.kind = STEP_START, .text = told});
}

void process_end(Process *process) {
    process->actor->state = ACTOR_FINISHED;
    process->actor->line = 0;
    actor_disconnect(process->actor);
    process->ticket++;
}

static void finish(Process *process) {
    Actor *actor = process->actor;
    process_end(process);
    if (!actor->staff)
        world_record(actor->world, actor, &(Step){.kind = STEP_EXIT, .text = STR("ends")});
}

static void run(Process *process) {
    Stage *stage = process->stage;
    for (;;) {
        if (process->service != SERVICE_NONE && !service_resume(process)) return;
        lua_State *thread = process->thread;
        if (stage_resume(stage, thread,
                         lua_status(thread) == LUA_OK ? lua_gettop(thread) - 1 : 0)) {
            finish(process);
            return;
        }
        if (process->service != SERVICE_CALLED) return;
    }
}

static void wake(void *subject, uint64_t ticket) {
    Process *process = subject;
    if (ticket != process->ticket) return;
    Stage *stage = process->stage;
    Process *outer = stage->current;
    stage->current = process;
    if (process->starts_afresh && !actor_is_paused(process->actor)) start(process);
    if (process_is_held(process))
        wake_at(process, MAX(stage->world->now_ms, actor_free_at_ms(process->actor)));
    else
        run(process);
    stage->current = outer;
}

Process *process_of(lua_State *L) {
    Process *process = vm_of(L)->stage->current;
    if (!process)
        luaL_error(L, "only a running actor can do this: not while a lab loads or judges");
    return process;
}

void process_locate(Process *process, lua_State *L) {
    if (!process->stage->world->trace || L != process->thread || !process->actor->source) return;
    lua_Debug frame;
    frame.currentline = -1;
    for (int level = 1; frame.currentline < 0 && lua_getstack(L, level, &frame); level++)
        lua_getinfo(L, "l", &frame);
    process->actor->line = MAX(frame.currentline, 0);
}

Process *process_acting(lua_State *L, const char *what) {
    Process *process = process_of(L);
    if (!lua_isyieldable(L))
        luaL_error(L,
                   "%s cannot be called inside a table.sort comparator, a gsub callback or "
                   "__tostring: call it first, and keep the result",
                   what);
    budget_spend_action(L);
    process_locate(process, L);
    return process;
}

static void count_wait(Stage *stage) {
    if (++stage->idle_waits > LIMIT_SCRIPT_IDLE_WAITS)
        stage_stop_lua(stage, "endless loop? %ld million waits went by and nothing changed.",
                       LIMIT_SCRIPT_IDLE_WAITS / 1000000);
}

int process_wait(lua_State *L, int64_t ms, lua_KContext phase, lua_KFunction then) {
    Process *process = process_of(L);
    World *world = process->stage->world;
    if (process->actor->state == ACTOR_CRASHED) return lua_yield(L, 0);
    count_wait(process->stage);
    int64_t at_ms = world->now_ms + ms;
    if (at_ms > LIMIT_CLOCK_MS) stage_stop_lua(process->stage, "the clock cannot go that far.");
    /* With nobody else due before then, there is no need to leave the thread. */
    if (!process_is_held(process) && world_next_ms(world) > at_ms) {
        world_skip_to(world, at_ms);
        return then(L, LUA_YIELD, phase);
    }
    wake_at(process, at_ms);
    return lua_yieldk(L, 0, phase, then);
}

int process_await_reply(lua_State *L, lua_KContext phase, lua_KFunction then) {
    Process *process = process_of(L);
    count_wait(process->stage);
    process->awaits_reply = true;
    return lua_yieldk(L, 0, phase, then);
}

static int return_nothing(G_GNUC_UNUSED lua_State *L, G_GNUC_UNUSED int status,
                          G_GNUC_UNUSED lua_KContext phase) {
    return 0;
}

int process_sleep(lua_State *L, int64_t ms) {
    return process_wait(L, ms, 0, return_nothing);
}

int process_pass(lua_State *L) {
    Process *process = vm_of(L)->stage->current;
    return process && process_is_held(process) && lua_isyieldable(L) ? process_sleep(L, 0) : 0;
}
