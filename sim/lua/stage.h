/* The Lua actors of one world, and the way out when one of them goes wrong.
 *
 * A Lua error that nobody catches, or a spent budget, ends the whole run. It leaves by a long jump
 * to stage_guard, which no pcall can intercept, so C code that Lua calls must hold no memory of its
 * own across anything that can raise or stop: it uses the stage's and the process's buffers. */
#pragma once

#include <setjmp.h>

#include "lua/budget.h"
#include "world/world.h"

typedef struct Process Process;

enum { ESCAPE_STOPPED = 1, ESCAPE_STUCK };

struct Stage {
    World *world;
    void (*output)(void *context, Str text); /* takes what is printed; may be NULL */
    void *output_context;

    /* Set for a lab. Students' commands then take time, and the seed decides who goes first. */
    Vm *lab;
    Program *student;

    GPtrArray *processes; /* the first is the scenario, and the run ends when it does */
    GPtrArray *vms;
    Process *current;
    lua_State *running;
    GString *scratch;
    Words words;

    Spent spent[ROLE_LAB + 1];
    int64_t instant_ms, commands_at_instant, idle_waits;

    sigjmp_buf *escape;
    GError *error;
    const Source *error_source;
    int error_line;
    bool ran_away; /* the error is a spent budget */
};

Stage *stage_new(World *world);
void stage_free(Stage *stage);

/* Calls `body`. Returns false, with stage->error set, if the stage was stopped meanwhile. */
bool stage_guard(Stage *stage, void (*body)(Stage *stage, void *context), void *context);

/* Lets the actors run until the first one ends or the world is over. */
void stage_play(Stage *stage);

/* Calls the function below the arguments on an idle thread. It may not wait. */
void stage_call(Stage *stage, lua_State *thread, int arguments, int results);
/* Resumes a thread. True if it returned, false if it waits. An error stops the stage. */
bool stage_resume(Stage *stage, lua_State *thread, int arguments);

/* These end the run. All but the first blame the running thread's line. */
G_GNUC_NORETURN void stage_stop(Stage *stage, Status status, const char *message);
G_GNUC_NORETURN void stage_stop_lua(Stage *stage, const char *format, ...) G_GNUC_PRINTF(2, 3);
#define stage_stop_runaway(stage, ...)                                                             \
    stage_stop_lua(((stage)->ran_away = true, stage), __VA_ARGS__)
G_GNUC_NORETURN void stage_stop_on_error(Stage *stage, lua_State *thread);
