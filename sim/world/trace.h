/* What happened in a run, one step at a time. The text story, the checks and the picture all read
 * this. A step is one thing that one actor did or suffered, with the changes it made to entries. */
#pragma once

#include "base/source.h"
#include "model/change.h"
#include "world/fault.h"

typedef enum {
    STEP_COMMAND, /* `words` and `reply`; the reply is empty if the client blocked */
    STEP_REPLY,   /* a blocked command's `reply`, with its `words` again; or a published message */
    STEP_SERVICE, /* a call of the service words[0] begins, and will take `ms` */
    STEP_EFFECT,  /* the outside world saw `text` */
    STEP_FAULT,   /* `fault` strikes, for `ms`, or in `action`; a failure has its error in `text` */
    STEP_UNSENT,  /* the command `action` failed, as its connection had dropped earlier */
    STEP_START,   /* an actor starts, or with DETAIL_RESTART starts again */
    STEP_EXIT,    /* an actor's file returned */
    STEP_ERROR,   /* the run ended with the error in `text` */
    STEP_PRINT,   /* an actor printed `text` */
    STEP_NOTE,    /* the scenario or the lab narrates `text` */
} StepKind;

typedef enum {
    DETAIL_NONE,
    DETAIL_RESTART,
    /* Why the command of a FAULT_DO was not sent. The first has its cause in `text`. */
    DETAIL_UNREADABLE_COMMAND,
    DETAIL_EMPTY_COMMAND,
    DETAIL_SENDER_IS_PROGRAM,
    DETAIL_SENDER_IS_BLOCKED,
    DETAIL_NO_REPLICA, /* so a fault that needs one did nothing */
} StepDetail;

/* A step is data: its `text` is only ever what someone in the run wrote, or an error. */
typedef struct {
    StepKind kind;
    FaultKind fault;
    StepDetail detail;
    guint lost_writes; /* by a failover */
    int64_t ms;
    size_t number;        /* from 1 */
    int64_t time_ms;      /* since the run began */
    const char *actor;    /* "" for a transcript's default client, and for the world itself */
    const Source *source; /* where the actor stands; NULL in a lab's own code and on a socket */
    int line;
    guint actor_index; /* in world->actors, if there is an actor and none has been removed */
    bool wrote;        /* the command changed data */
    bool in_script;    /* a script sent it. The step of the EVAL follows those of its commands */
    const Str *words;
    size_t word_count;
    Str reply;
    Str text;
    Str action; /* the name of the command or the service that went wrong */
    Str job;    /* the business key that a service call or an effect is about */
    const Change *changes;
    size_t change_count;
    size_t changes_left_out; /* see trace_limit_changes */
} Step;

/* Which word of an XREAD or XREADGROUP is STREAMS. 0 if none is, or for any other step. */
size_t step_find_streams(const Step *step);

/* Called at each step, while the world is exactly as that step left it. It must not change it. */
typedef struct World World;
typedef struct {
    void (*see)(void *context, World *world, const Step *step);
    void *context;
} Watcher;

typedef struct Trace Trace;

/* Without `keep`, a step lasts only until its watcher returns. */
Trace *trace_new(bool keep, Watcher watcher);
void trace_free(Trace *trace);

/* From now on a step holds at most this many changes: its first ones, and its last. */
void trace_limit_changes(Trace *trace, size_t most);

/* Holds a change for the next step. */
void trace_hear(Trace *trace, const Change *change);
bool trace_holds_changes(const Trace *trace);
/* Adds a copy of the step, with the changes heard since the last one. The name of its actor is not
 * copied, since it lasts as long as the world; nor are a late reply's words, which are those of an
 * earlier step. */
void trace_add(Trace *trace, World *world, Step *step);

/* The steps that were kept. Step number n is trace_step(trace, n). The bytes of its words follow
 * one another. */
size_t trace_length(const Trace *trace);
const Step *trace_step(const Trace *trace, size_t number);
/* For going through a whole run, which may hold millions of polls that found nothing. For such a
 * poll this may return an earlier one that differs only in its number and time. It takes no memory,
 * where trace_step does. */
const Step *trace_skim(const Trace *trace, size_t number);
int64_t trace_time_ms(const Trace *trace, size_t number);
/* Whether trace_skim would return an earlier step. */
bool trace_is_repeat(const Trace *trace, size_t number);

/* How much memory the trace holds. */
size_t trace_bytes(const Trace *trace);

/* Copies the steps in the array, with all that they point to but their source, and puts the copies
 * in their place. They last as long as the trace that it returns, which needs no world. */
Trace *trace_extract(GPtrArray *steps);
