/* One run: a pure function of what is played and a schedule. `run`, `view` and `check` all come
 * here. Stepping back is playing again with `step_limit`; forking is adding a fault. */
#pragma once

#include "lab/lab.h"
#include "world/anchor.h"

typedef enum { TARGET_TRANSCRIPT, TARGET_SCRIPT, TARGET_LAB } TargetKind;
typedef struct Program Program;
typedef struct Stage Stage;
typedef struct Guest Guest;

typedef struct {
    TargetKind kind;
    Lab *lab;         /* TARGET_LAB only */
    Source *source;   /* the transcript, the script, or the answer to the lab */
    Program *program; /* the source as Lua, if it is that */
    Guest *guest;     /* or as a program in another language */
    bool owns_lab;
} Target;

/* Takes the source. The lab, if any, stays the caller's. */
Target *target_new(TargetKind kind, Lab *lab, Source *source);
void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

static inline bool target_is_program(const Target *target) {
    return target->program || target->guest;
}

typedef struct {
    bool keep_steps; /* a lab's run always does */
    Watcher watcher;
    size_t step_limit; /* stop soon after this step, unjudged; 0 plays to the end */
    bool no_outcome;   /* nobody will read it */
    bool log_actions;  /* for a caller that will place faults */
    /* Takes a transcript's echo and replies, and what Lua prints, as safe text. May be NULL. */
    void (*output)(void *context, Str text);
    void *output_context;
} RunOptions;

enum { FAILURE_MOST_CAUSES = 8 };

/* A check that did not hold, and what to blame. */
typedef struct {
    size_t check; /* an index into lab->checks */
    char *message;
    size_t step;     /* where it shows: the last step, if it is about what never happened */
    bool is_at_step; /* it is about what did happen there */
    int line;        /* of the answer, if the message is about one; else 0 */
    char *diff;      /* expected against actual, or NULL */
    char *job;       /* a business key, or NULL */
    char *actor;     /* or NULL */
    Str key;         /* an entry's stream, held by the trace; its data is NULL if there is none */
    StreamId id;     /* that entry, or 0-0 */
    size_t causes[FAILURE_MOST_CAUSES]; /* other steps that the message speaks of */
    size_t cause_count;
} Failure;

typedef struct {
    World *world;               /* as the run left it */
    Trace *trace;               /* NULL unless steps were kept or watched */
    GError *error;              /* what cut it short: a Lua error, a spent budget, a bad line */
    const Source *error_source; /* and where, if known */
    int error_line;
    bool ran_away;    /* the error is a spent budget, so playing it again is slow */
    bool timed_out;   /* the error is the watchdog's, so nobody can be blamed for sure */
    ActionLog *log;   /* if it was asked for */
    size_t effort;    /* work done, counted (see effort_of): 1 takes about a microsecond */
    char *outcome;    /* a code lab's: what the outside world has seen, one line each */
    GArray *failures; /* of Failure */
} Run;

/* A run in progress. */
struct Playing {
    Target *target;
    const Schedule *schedule;
    const RunOptions *options;
    Run *run;
    Stage *stage; /* NULL unless Lua plays */
};

/* The run points into the target: free the run first. Several may exist at once. */
Run *run_play(Target *target, const Schedule *schedule, const RunOptions *options);
/* How that check of the lab failed, or NULL if it did not. */
const Failure *run_failure(const Run *run, size_t check);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
