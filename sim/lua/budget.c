#include "lua/budget.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include "base/limits.h"
#include "lua/stage.h"

enum { HOOK_INSTRUCTIONS = 1000, BYTES_PER_INSTRUCTION = 64 };

const Budget *budget_of(Role role) {
    static const Budget student = {LIMIT_LAB_MEMORY_BYTES,  LIMIT_LAB_INSTRUCTIONS,
                                   LIMIT_LAB_INSTRUCTIONS,  LIMIT_LAB_ACTIONS,
                                   LIMIT_LAB_TRAFFIC_BYTES, LIMIT_LAB_OUTPUT_BYTES};
    static const Budget script = {LIMIT_SCRIPT_MEMORY_BYTES,         LIMIT_SCRIPT_INSTRUCTIONS,
                                  LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE, LIMIT_SCRIPT_ACTIONS,
                                  LIMIT_SCRIPT_TRAFFIC_BYTES,        LIMIT_SCRIPT_OUTPUT_BYTES};
    static const Budget lab = {4 * LIMIT_LAB_MEMORY_BYTES,        LIMIT_SCRIPT_INSTRUCTIONS,
                               LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE, 10 * LIMIT_LAB_ACTIONS,
                               8 * LIMIT_LAB_TRAFFIC_BYTES,       LIMIT_SCRIPT_OUTPUT_BYTES};
    return role == ROLE_STUDENT ? &student : role == ROLE_LAB ? &lab : &script;
}

/* The watchdog. Ten times a second of this process's own CPU time, so whatever the load, it asks
 * whether counted work has moved at even a hundredth of the usual pace. After LIMIT_STUCK_CPU_MS of
 * "no" it asks the thread to stop; if no instruction follows, it jumps out of the signal handler.
 * That is safe because only Lua's library runs so long uncounted, and it touches only the arena. */
enum { TICK_MS = 100, LEAST_PROGRESS = 100000, STUCK_TICKS = LIMIT_STUCK_CPU_MS / TICK_MS };

static struct {
    Stage *volatile stage;
    volatile int64_t progress;
    volatile sig_atomic_t slow_ticks;
    pthread_t thread;
    bool ticking;
} watchdog;

static void tick(G_GNUC_UNUSED int signal) {
    Stage *stage = watchdog.stage;
    if (!stage || !pthread_equal(pthread_self(), watchdog.thread)) return;
    if (watchdog.progress < LEAST_PROGRESS)
        watchdog.slow_ticks++;
    else if (watchdog.slow_ticks > 0)
        watchdog.slow_ticks--;
    watchdog.progress = 0;
    if (watchdog.slow_ticks >= STUCK_TICKS) budget_look_soon(stage);
    if (watchdog.slow_ticks >= STUCK_TICKS + 10) siglongjmp(*stage->escape, ESCAPE_STUCK);
}

static void forget_timer(void) {
    watchdog.ticking = false; /* a forked child does not inherit it */
}

Stage *budget_mind(Stage *stage) {
    if (!watchdog.ticking) {
        watchdog.ticking = true;
        watchdog.thread = pthread_self();
        pthread_atfork(NULL, NULL, forget_timer);
        struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART | SA_NODEFER};
        sigaction(SIGVTALRM, &action, NULL);
        struct timeval period = {.tv_usec = TICK_MS * 1000L};
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
    }
    watchdog.progress += 1000;
    Stage *minded = watchdog.stage;
    watchdog.stage = stage;
    return minded;
}

void budget_stop_stuck(Stage *stage) {
    watchdog.slow_ticks = 0;
    if (stage->running && vm_of(stage->running)->program->role == ROLE_LAB)
        stage_stop_runaway(stage, "endless loop? The lab computed for %d s of CPU time.",
                           LIMIT_STUCK_CPU_MS / 1000);
    stage_stop_runaway(
        stage,
        "stopped after %d s of CPU time in very slow calls. Is there a pattern that "
        "backtracks, a huge count, or a loop around a command that walks all the data?",
        LIMIT_STUCK_CPU_MS / 1000);
}

void budget_spend_instructions(lua_State *L, int64_t instructions) {
    Vm *vm = vm_of(L);
    const Budget *budget = budget_of(vm->program->role);
    Spent *spent = &vm->stage->spent[vm->program->role];
    instructions += (int64_t)(vm->usage->allocated_bytes / BYTES_PER_INSTRUCTION);
    vm->usage->allocated_bytes %= BYTES_PER_INSTRUCTION;
    spent->instructions += instructions;
    watchdog.progress += instructions;

    if (vm->usage->exhausted)
        stage_stop_runaway(vm->stage,
                           "out of memory: an actor has %ld MiB. Does a table or a string grow "
                           "without end?",
                           (long)(budget->memory_bytes / MIB));
    if (watchdog.slow_ticks >= STUCK_TICKS) budget_stop_stuck(vm->stage);
    if (spent->instructions - spent->instructions_at_action > budget->instructions_at_once)
        stage_stop_runaway(vm->stage,
                           "endless loop? The budget of %ld million instructions was spent with no "
                           "command and no sleep. Virtual time stands still while Lua computes: to "
                           "wait, call sim.sleep(ms).",
                           (long)(budget->instructions_at_once / 1000000));
    if (spent->instructions > budget->instructions)
        stage_stop_runaway(vm->stage,
                           "endless loop? The budget of %ld million instructions is spent.",
                           (long)(budget->instructions / 1000000));
}

static void hook(lua_State *L, G_GNUC_UNUSED lua_Debug *frame) {
    int instructions = lua_gethookcount(L);
    if (instructions != HOOK_INSTRUCTIONS) budget_watch(L);
    budget_spend_instructions(L, instructions);
}

void budget_watch(lua_State *L) {
    /* Counting halves Lua's speed, and no verdict rests on a lab's own count: the watchdog will do.
     */
    bool is_counted = vm_of(L)->program->role != ROLE_LAB;
    lua_sethook(L, hook, is_counted ? LUA_MASKCOUNT : 0, HOOK_INSTRUCTIONS);
}

void budget_look_soon(Stage *stage) {
    if (stage->running) lua_sethook(stage->running, hook, LUA_MASKCOUNT, 1);
}

void budget_spend_action(lua_State *L) {
    Vm *vm = vm_of(L);
    Spent *spent = &vm->stage->spent[vm->program->role];
    int64_t limit = budget_of(vm->program->role)->actions;
    spent->instructions_at_action = spent->instructions;
    watchdog.progress += 1000; /* generous: a command may have much to do */
    if (++spent->actions > limit)
        stage_stop_runaway(vm->stage,
                           "the budget of %ld commands and sleeps is spent. Is this a loop that "
                           "polls without waiting? BLOCK and sim.sleep take milliseconds.",
                           (long)limit);
}

void budget_spend_traffic(lua_State *L, size_t bytes) {
    Vm *vm = vm_of(L);
    Spent *spent = &vm->stage->spent[vm->program->role];
    int64_t limit = budget_of(vm->program->role)->traffic_bytes;
    watchdog.progress += (int64_t)bytes / 8;
    spent->traffic_bytes += (int64_t)bytes;
    if (spent->traffic_bytes > limit)
        stage_stop_runaway(
            vm->stage,
            "the budget of %ld MiB of commands is spent. Does a loop fill Redis's memory?",
            (long)(limit / MIB));
}

void budget_spend_output(lua_State *L, size_t bytes) {
    Vm *vm = vm_of(L);
    Spent *spent = &vm->stage->spent[vm->program->role];
    int64_t limit = budget_of(vm->program->role)->output_bytes;
    watchdog.progress += 100 + (int64_t)bytes;
    spent->output_bytes += (int64_t)MAX(bytes, 16); /* each line is a step, however short */
    if (spent->output_bytes > limit)
        stage_stop_runaway(vm->stage, "too much output: the budget for print is %ld MiB.",
                           (long)(limit / MIB));
}
