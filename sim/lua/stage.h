/* The Lua actors of one world, and the way out when one of them goes wrong.
 *
 * A Lua error that nobody catches, or a spent budget, ends the whole run. It leaves by a long jump
 * to stage_guard, which no pcall can intercept, so C code that Lua calls must hold no memory of its
 * own across anything that can raise or stop: it uses the stage's and the process's buffers. */
#pragma once

#include <setjmp.h>

#include "lua/budget.h"
#include "lua/guest.h"
#include "world/world.h"

/* The Lua side of an actor. process.h runs it. */
typedef struct {
    Stage *stage;
    Actor *actor;
    Thread *waits_in;
    lua_State *coroutine;

    Program *program; /* NULL for a lab's task, which lives in the lab's state */
    Vm *vm;
    GString *arguments;   /* serialised, and unpacked at each start; NULL without a program */
    bool is_forked;       /* they begin with the function to start, and its globals */
    uint64_t draws, salt; /* math.random's */
    Words words;          /* of the command that it is in */

    lua_State *service_coroutine; /* in the lab's state: where its service calls run */
    int service_coroutine_ref;
} Process;

struct Stage {
    World *world;
    void (*output)(void *context, Str text); /* takes what is printed; may be NULL */
    void *output_context;

    /* Set for a lab. */
    Vm *lab;
    Program *student; /* the answer, if it is in Lua */
    Guest *guest;     /* or if it is not */
    int64_t students; /* how many actors run a student's code */

    GPtrArray *processes; /* the first is the scenario, and the run ends when it does */
    GPtrArray *vms;
    Process *current;
    lua_State *running;
    GString *scratch;
    Words words;

    Spent spent[ROLE_COUNT];

    jmp_buf *escape;
    GError *error;
    const Source *error_source;
    int error_line;
    bool ran_away;  /* the error is a spent budget */
    bool timed_out; /* or the watchdog's, which says nothing sure about the student's code */
};

Stage *stage_new(World *world);
void stage_free(Stage *stage);

/* Calls `body`. Returns false, with stage->error set, if the stage was stopped meanwhile. */
bool stage_guard(Stage *stage, void (*body)(Stage *stage, void *context), void *context);

/* Lets the actors run until the first one ends or the world is over. */
void stage_play(Stage *stage);

/* Shows a line that an actor printed, if anyone is reading. */
void stage_print(Stage *stage, Str line);

/* Calls the function below the arguments on an idle coroutine. It may not wait. */
void stage_call(Stage *stage, lua_State *thread, int arguments, int results);
/* Resumes a coroutine. True if it returned, false if it waits. An error stops the stage. */
bool stage_resume(Stage *stage, lua_State *thread, int arguments);

/* These end the run. All but the first blame the running coroutine's line:
 * stage_blame(stage, sentence, places...). */
G_GNUC_NORETURN void stage_stop(Stage *stage, Status status, const char *message);
#define stage_blame(stage, ...) stage_blame_sentence(stage, false, SENTENCE_AND_PLACES(__VA_ARGS__))
#define stage_blame_runaway(stage, ...)                                                            \
    stage_blame_sentence(stage, true, SENTENCE_AND_PLACES(__VA_ARGS__))
G_GNUC_NORETURN void stage_blame_sentence(Stage *stage, bool ran_away, const char *sentence,
                                          const Place *places);
/* The same for an actor that is not Lua's, at the line where it stands. */
G_GNUC_NORETURN void stage_blame_actor(Stage *stage, Actor *actor, Status status,
                                       const char *sentence, const Place *places);
/* The coroutine has died, with the error on top of its stack. */
G_GNUC_NORETURN void stage_stop_on_error(Stage *stage, lua_State *thread);
