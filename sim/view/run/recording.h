/* A run that can be looked at step by step. A recorded recording is played once for its steps and
 * its history, and again up to wherever a snapshot is wanted. A live one cannot be played again, so
 * it keeps the snapshots of its last steps. */
#pragma once

#include "lab/run.h"

#include "view/run/snapshot.h"

typedef struct {
    History *history;
    GPtrArray *snapshots;  /* of consecutive steps */
    size_t snapshot_bytes; /* their sum, in a live recording */
    Selection selection;   /* that they were taken through */

    /* A recorded recording's. */
    char *what, *file, *token; /* these four as recording_open was given them */
    uint64_t seed;
    Target *target;
    Schedule *schedule;
    GPtrArray *undone; /* of Schedule: what it was before each fork */
    Run *run;
    bool is_cut; /* the run goes on past what the viewer can keep of it */

    /* A live recording's. */
    World *world;
    const char *address; /* where clients reach it, as "127.0.0.1" */
    uint16_t port;
    bool real_clock; /* its clock follows the machine's */
} Recording;

/* The arguments are those of target_open and target_schedule. */
Recording *recording_open(const char *what, const char *file, uint64_t seed, const char *token,
                          GError **error);
/* An empty world, which the caller opens to clients at `address` and `port`. */
Recording *recording_live(void);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

/* The steps that can be shown. Step 0 is the start, when nothing has happened. */
size_t recording_first(const Recording *recording);
size_t recording_last(const Recording *recording);
/* NULL for step 0. */
const Step *recording_step(const Recording *recording, size_t number);
/* The caller releases it. */
Snapshot *recording_snapshot(Recording *recording, size_t step, Selection selection);

/* The check that fails at that step, or NULL. */
const Failure *recording_failure(const Recording *recording, size_t step);
/* The first step from `from` on at which a check fails or an error ends the run; or NO_TROUBLE. */
size_t recording_trouble(const Recording *recording, size_t from);
#define NO_TROUBLE SIZE_MAX

/* A fault that the run went to its end without meeting, or NULL. */
const Fault *recording_unfired(const Recording *recording);

/* Lets a fault strike just after that step, in place of any that were to strike from there on. In
 * a live recording it strikes now. False, with nothing changed, if it has nothing to strike. */
bool recording_fork(Recording *recording, size_t step, Fault fault);
/* False if there is no fork to take back. */
bool recording_undo(Recording *recording);
/* The command that opens this recording again, forks and all. */
char *recording_command(const Recording *recording);

/* Reads the file, as it is by now, and plays it. If it cannot be read, the recording stays as it
 * was. */
bool recording_load(Recording *recording, GError **error);
