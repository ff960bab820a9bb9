#include "lua/budget.h"

#include "base/limits.h"
#include "lua/stage.h"
#include "lua/watchdog.h"

enum { HOOK_INSTRUCTIONS = 1000 };

const Budget *budget_of(Role role) {
    static const Budget budgets[] = {
        [ROLE_STUDENT] = {LIMIT_LAB_MEMORY_BYTES, LIMIT_LAB_INSTRUCTIONS, LIMIT_LAB_INSTRUCTIONS,
                          LIMIT_LAB_ACTIONS, LIMIT_LAB_TRAFFIC_BYTES, LIMIT_LAB_OUTPUT_BYTES},
        [ROLE_SCENARIO] = {LIMIT_SCRIPT_MEMORY_BYTES, LIMIT_SCRIPT_INSTRUCTIONS,
                           LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE, LIMIT_SCRIPT_ACTIONS,
                           LIMIT_SCRIPT_TRAFFIC_BYTES, LIMIT_SCRIPT_OUTPUT_BYTES},
        [ROLE_LAB] = {4 * LIMIT_LAB_MEMORY_BYTES, LIMIT_SCRIPT_INSTRUCTIONS,
                      LIMIT_SCRIPT_INSTRUCTIONS_AT_ONCE, 10 * LIMIT_LAB_ACTIONS,
                      8 * LIMIT_LAB_TRAFFIC_BYTES, LIMIT_SCRIPT_OUTPUT_BYTES}};
    return &budgets[role];
}

static Spent *spent_by(const Vm *vm) {
    return &vm->stage->spent[vm->program->role];
}

/* A student may poll through a silence of any length, so time brings more actions, and with each
 * some instructions and traffic. */
int64_t budget_actions_earned(const Stage *stage) {
    int64_t actor_seconds = stage->world->now_ms / 1000 * stage->students;
    return MIN(actor_seconds * LIMIT_LAB_ACTIONS_PER_SECOND, LIMIT_LAB_EARNED_ACTIONS);
}

static int64_t actions_earned(const Vm *vm) {
    return vm->program->role == ROLE_STUDENT ? budget_actions_earned(vm->stage) : 0;
}

static int64_t instruction_limit(const Vm *vm) {
    return budget_of(vm->program->role)->instructions +
           actions_earned(vm) * LIMIT_LAB_INSTRUCTIONS_PER_ACTION;
}

int64_t budget_instructions_left(lua_State *L) {
    const Vm *vm = vm_of(L);
    const Spent *spent = spent_by(vm);
    int64_t at_once = budget_of(vm->program->role)->instructions_at_once;
    return MIN(instruction_limit(vm), spent->instructions_at_action + at_once) -
           spent->instructions;
}

void budget_stop_full(Stage *stage) {
    stage_blame_runaway(stage, BUDGET_FULL, PLACE(size, LIMIT_LAB_RUN_BYTES / MIB));
}

static void check_memory(Vm *vm) {
    if (vm->usage->exhausted)
        stage_blame_runaway(
            vm->stage,
            "out of memory: an actor has {size} MiB. Does a table or a string grow without end?",
            PLACE(size, budget_of(vm->program->role)->memory_bytes / MIB));
    if (vm->program->role != ROLE_STUDENT) return;
    int64_t bytes = (int64_t)arena_growth(vm->arena);
    vm->stage->world->held_bytes += bytes - vm->held_bytes;
    vm->held_bytes = bytes;
    if (world_holds_too_much(vm->stage->world)) budget_stop_full(vm->stage);
}

static G_GNUC_NORETURN void stop_stuck(Vm *vm) {
    static const char *const sentences[] = {
        [ROLE_STUDENT] = SENTENCE(
            "no verdict: this schedule was stopped after {seconds} s of CPU time in very slow "
            "steps. Is there a loop around a command that walks all the data, or around huge "
            "strings or tables?"),
        [ROLE_SCENARIO] =
            SENTENCE("stopped after {seconds} s of CPU time in very slow steps. Is there a loop "
                     "around a command that walks all the data, or around huge strings or tables?"),
        [ROLE_LAB] = SENTENCE("endless loop? The lab computed for {seconds} s of CPU time.")};
    vm->stage->timed_out = true;
    stage_blame_runaway(vm->stage, sentences[vm->program->role],
                        PLACE(seconds, LIMIT_STUCK_CPU_MS / 1000));
}

void budget_spend_instructions(lua_State *L, int64_t instructions) {
    Vm *vm = vm_of(L);
    const Budget *budget = budget_of(vm->program->role);
    Spent *spent = spent_by(vm);
    instructions += (int64_t)(vm->usage->allocated_bytes / BYTES_PER_INSTRUCTION);
    vm->usage->allocated_bytes %= BYTES_PER_INSTRUCTION;
    spent->instructions += instructions;
    watchdog_note_progress(instructions);

    check_memory(vm);
    if (spent->instructions - spent->instructions_at_action > budget->instructions_at_once)
        stage_blame_runaway(vm->stage,
                            "endless loop? The budget of {count} million instructions was spent "
                            "with no command and no sleep. Virtual time stands still while Lua "
                            "computes: to wait, call sim.sleep(ms).",
                            PLACE(count, budget->instructions_at_once / MILLION));
    if (spent->instructions > budget->instructions && spent->instructions > instruction_limit(vm))
        stage_blame_runaway(vm->stage,
                            "endless loop? The budget of {count} million instructions is spent.",
                            PLACE(count, instruction_limit(vm) / MILLION));
    if (watchdog_has_fired()) stop_stuck(vm);
}

static void hook(lua_State *L, G_GNUC_UNUSED lua_Debug *frame) {
    int instructions = lua_gethookcount(L);
    if (instructions != HOOK_INSTRUCTIONS) budget_watch(L);
    budget_spend_instructions(L, instructions);
}

/* Counting halves Lua's speed, and no verdict rests on a lab's own count. */
void budget_watch(lua_State *L) {
    bool is_counted = vm_of(L)->program->role != ROLE_LAB;
    lua_sethook(L, hook, is_counted ? LUA_MASKCOUNT : 0, HOOK_INSTRUCTIONS);
}

void budget_look_soon(void *stage) {
    lua_State *running = ((Stage *)stage)->running;
    if (running) lua_sethook(running, hook, LUA_MASKCOUNT, 1);
}

void budget_spend_action(lua_State *L) {
    Vm *vm = vm_of(L);
    Spent *spent = spent_by(vm);
    int64_t limit = budget_of(vm->program->role)->actions;
    spent->instructions_at_action = spent->instructions;
    watchdog_note_progress(1000); /* generous: a command may have much to do */
    if (++spent->actions > limit && spent->actions > (limit += actions_earned(vm)))
        stage_blame_runaway(vm->stage,
                            "the budget of {count} commands and sleeps is spent. Is this a loop "
                            "that polls without waiting? BLOCK and sim.sleep take milliseconds.",
                            PLACE(count, limit));
}

void budget_spend_traffic(lua_State *L, size_t bytes) {
    Vm *vm = vm_of(L);
    Spent *spent = spent_by(vm);
    int64_t limit = budget_of(vm->program->role)->traffic_bytes;
    watchdog_note_progress((int64_t)bytes / 8);
    spent->traffic_bytes += (int64_t)bytes;
    if (spent->traffic_bytes <= limit) return;
    limit += actions_earned(vm) * LIMIT_LAB_BYTES_PER_ACTION;
    if (spent->traffic_bytes > limit)
        stage_blame_runaway(
            vm->stage,
            "the budget of {size} MiB of commands is spent. Does a loop fill Redis's memory?",
            PLACE(size, limit / MIB));
}

void budget_spend_output(lua_State *L, size_t bytes) {
    Vm *vm = vm_of(L);
    Spent *spent = spent_by(vm);
    int64_t limit = budget_of(vm->program->role)->output_bytes;
    watchdog_note_progress(100 + (int64_t)bytes);
    spent->output_bytes += (int64_t)MAX(bytes, 16); /* each line is a step, however short */
    if (spent->output_bytes > limit)
        stage_blame_runaway(vm->stage, "too much output: the budget for print is {size} MiB.",
                            PLACE(size, limit / MIB));
}
