#include "lua/process.h"

#include "base/limits.h"
#include "lua/boot.h"
#include "lua/serialise.h"

/* Leaves the function to start and its arguments on the coroutine. */
static void start_program(Actor *actor) {
    Process *process = actor->context;
    Stage *stage = process->stage;
    Process *outer = stage->current;
    stage->current = process;
    if (process->vm)
        arena_restore(process->vm->arena);
    else
        process->vm = program_take(process->program, stage);
    process->coroutine = process->vm->thread;
    if (process->is_forked) lua_settop(process->coroutine, 0);
    deserialise(process->coroutine, str_of_buffer(process->arguments));
    stage->current = outer;
}

static void start_task(G_GNUC_UNUSED Actor *actor) {}

bool process_resume(Process *process, lua_State *coroutine, int arguments) {
    Stage *stage = process->stage;
    Process *outer = stage->current;
    stage->current = process;
    bool returned = stage_resume(stage, coroutine, arguments);
    stage->current = outer;
    return returned;
}

static void resume(Thread *thread) {
    Process *process = thread->actor->context;
    lua_State *coroutine = process->coroutine;
    int arguments = lua_status(coroutine) == LUA_OK ? lua_gettop(coroutine) - 1 : 0;
    if (process_resume(process, coroutine, arguments)) actor_finish(thread->actor);
}

static void give_up(Thread *thread, Runaway why) {
    Process *process = thread->actor->context;
    Stage *stage = process->stage;
    stage->current = process;
    stage->running = process->coroutine;
    switch (why) {
    case RUNAWAY_CLOCK: stage_blame(stage, "the clock cannot go that far.");
    case RUNAWAY_WAITS:
        stage_blame(stage, "endless loop? {count} million waits went by and nothing changed.",
                    PLACE(count, LIMIT_SCRIPT_IDLE_WAITS / MILLION));
    case RUNAWAY_COMMANDS:
        stage_blame(stage,
                    "endless loop? {count} million commands at one instant. Time passes only in "
                    "sim.sleep and in blocking commands.",
                    PLACE(count, LIMIT_SCRIPT_COMMANDS_AT_ONCE / MILLION));
    case RUNAWAY_SCRIPTS:
        stage_blame(stage, BUDGET_SCRIPTS_SPENT, PLACE(count, LIMIT_LAB_INSTRUCTIONS / MILLION),
                    PLACE(size, LIMIT_LAB_MEMORY_BYTES / MIB));
    case RUNAWAY_MEMORY: budget_stop_full(stage);
    }
}

static const Driver program_driver = {.runs_program = true,
                                      .can_restart = true,
                                      .received = link_ignore,
                                      .disconnected = link_ignore,
                                      .start = start_program,
                                      .resume = resume,
                                      .give_up = give_up};

/* A lab's task lives in the lab's own state, so there is no fresh one to restart it in. */
static const Driver task_driver = {.runs_program = true,
                                   .received = link_ignore,
                                   .disconnected = link_ignore,
                                   .start = start_task,
                                   .resume = resume,
                                   .give_up = give_up};

Process *process_new(Stage *stage, Thread *thread) {
    Process *process = g_new(Process, 1);
    *process = (Process){.stage = stage, .actor = thread->actor, .waits_in = thread};
    thread->service.runner = process;
    g_ptr_array_add(stage->processes, process);
    return process;
}

Process *process_spawn(Stage *stage, const char *name, Program *program) {
    Actor *actor = world_actor(stage->world, name);
    Process *process = process_new(stage, &actor->thread);
    process->program = program;
    process->arguments = g_string_new(NULL);
    actor->untrusted = program->role == ROLE_STUDENT;
    actor->staff = program->role == ROLE_LAB || stage->processes->len == 1;
    actor->source = program->role == ROLE_LAB ? NULL : program->source;
    stage->students += actor->untrusted;
    actor_attach(actor, &program_driver, process);
    return process;
}

Process *process_adopt(Stage *stage, const char *name, lua_State *coroutine) {
    Actor *actor = world_actor(stage->world, name);
    Process *process = process_new(stage, &actor->thread);
    process->coroutine = coroutine;
    actor->staff = true;
    actor_attach(actor, &task_driver, process);
    return process;
}

Process *process_of(lua_State *L) {
    Process *process = vm_of(L)->stage->current;
    if (!process) raise_in(L, "only a running actor can do this: not while a lab loads or judges");
    return process;
}

void process_locate(Process *process, lua_State *L) {
    if (!process->stage->world->trace || L != process->coroutine || !process->actor->source) return;
    lua_Debug frame;
    frame.currentline = -1;
    for (int level = 1; frame.currentline < 0 && lua_getstack(L, level, &frame); level++)
        lua_getinfo(L, "l", &frame);
    process->actor->line = MAX(frame.currentline, 0);
}

Process *process_acting(lua_State *L, const char *what) {
    Process *process = process_of(L);
    if (!lua_isyieldable(L))
        raise_in(L,
                 "{function} cannot be called inside a table.sort comparator, a gsub callback or "
                 "__tostring: call it first, and keep the result",
                 PLACE(function, what));
    budget_spend_action(L);
    process_locate(process, L);
    return process;
}

int process_return_nothing(G_GNUC_UNUSED lua_State *L, G_GNUC_UNUSED int status,
                           G_GNUC_UNUSED lua_KContext context) {
    return 0;
}

int process_sleep(lua_State *L, int64_t ms) {
    return process_then(L, thread_sleep(process_of(L)->waits_in, ms), process_return_nothing);
}

int process_pass(lua_State *L) {
    Process *process = vm_of(L)->stage->current;
    return process && actor_is_held(process->actor) && lua_isyieldable(L) ? process_sleep(L, 0) : 0;
}
