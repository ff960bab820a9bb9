/* What ends a runaway. Everything is counted, not timed, so a verdict is the same on any machine.
 * The work of Lua's own library is counted too, in library_cost.c. */
#pragma once

#include "lua/program.h"

typedef struct {
    int64_t memory_bytes;
    int64_t instructions;         /* copying BYTES_PER_INSTRUCTION counts as one */
    int64_t instructions_at_once; /* with no action in between */
    int64_t actions;              /* commands, service calls and sleeps */
    int64_t traffic_bytes;        /* of commands */
    int64_t output_bytes;
} Budget;

typedef struct {
    int64_t instructions, instructions_at_action, actions, traffic_bytes, output_bytes;
} Spent;

enum { BYTES_PER_INSTRUCTION = 64 };

/* At the start of a run. A student's grows as virtual time passes. */
const Budget *budget_of(Role role);

/* How many actions the passing of time has added to a student's budget. */
int64_t budget_actions_earned(const Stage *stage);

/* Has the instructions of this state, and of the coroutines it makes, counted. */
void budget_watch(lua_State *L);
/* Makes the stage's running coroutine answer to its budget at its next instruction. Safe anywhere,
 * even in a signal handler. */
void budget_look_soon(void *stage);

/* Each stops the stage if this overdraws the budget of L's program. */
void budget_spend_instructions(lua_State *L, int64_t instructions);
void budget_spend_action(lua_State *L);
void budget_spend_traffic(lua_State *L, size_t bytes);
void budget_spend_output(lua_State *L, size_t bytes);

/* How many more instructions L's program could spend right now. */
int64_t budget_instructions_left(lua_State *L);

/* Charged, as instructions, when the budget next looks. */
static inline void budget_owe_copying(lua_State *L, size_t bytes) {
    vm_of(L)->usage->allocated_bytes += bytes;
}

/* The run holds more than LIMIT_LAB_RUN_BYTES. */
#define BUDGET_SCRIPTS_SPENT                                                                       \
    SENTENCE(                                                                                      \
        "endless loop in a script? Scripts have spent their budget of {count} million "            \
        "instructions or {size} MiB. While one runs, Redis serves nobody else, and its clock "     \
        "stands still.")
#define BUDGET_FULL                                                                                \
    SENTENCE("out of memory: the budget of {size} MiB of actors' memory, Redis's data and "        \
             "replies is spent. Does a loop fill Redis, or ask for everything again and again?")
G_GNUC_NORETURN void budget_stop_full(Stage *stage);
