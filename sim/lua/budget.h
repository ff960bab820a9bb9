/* What ends a runaway. Everything is counted, not timed, so a verdict is the same on any machine.
 * The one exception is the watchdog, for time spent inside a single call of Lua's own library. */
#pragma once

#include "lua/program.h"

typedef struct {
    int64_t memory_bytes;
    int64_t instructions;         /* copying 64 bytes counts as one */
    int64_t instructions_at_once; /* with no action in between */
    int64_t actions;              /* commands, service calls and sleeps */
    int64_t traffic_bytes;        /* of commands, which bounds what the model holds */
    int64_t output_bytes;
} Budget;

typedef struct {
    int64_t instructions, instructions_at_action, actions, traffic_bytes, output_bytes;
} Spent;

const Budget *budget_of(Role role);

/* Has the instructions of this state, and of the threads it makes, counted. */
void budget_watch(lua_State *L);
/* Makes the running thread answer to its budget at its next instruction. Safe anywhere. */
void budget_look_soon(Stage *stage);

/* Each stops the stage if this overdraws the budget of L's program. */
void budget_spend_instructions(lua_State *L, int64_t instructions);
void budget_spend_action(lua_State *L);
void budget_spend_traffic(lua_State *L, size_t bytes);
void budget_spend_output(lua_State *L, size_t bytes);

/* Charged, as instructions, when the budget next looks. */
static inline void budget_owe_copying(lua_State *L, size_t bytes) {
    vm_of(L)->usage->allocated_bytes += bytes;
}

/* The stage that the watchdog is to mind from now on, or NULL. Returns the one it minded. */
Stage *budget_mind(Stage *stage);
G_GNUC_NORETURN void budget_stop_stuck(Stage *stage);
