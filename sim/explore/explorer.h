/* What a search has found and spent so far, and the one way in which it plays a schedule. */
#pragma once

#include "lab/bounds.h"
#include "lab/run.h"

/* The first schedule on which a check failed. */
typedef struct {
    Schedule *schedule; /* NULL if there was none */
    size_t number;
    Run *run; /* kept only if it spent a budget, and so is too slow to be played again */
} Finding;

/* The default for an answer that is not in Lua. Asked for by number, they are played even after a
 * failure, which the partial credit needs. */
enum { GUEST_SCHEDULES = 500 };

/* The ways in which a schedule comes about. */
typedef enum {
    WAY_SCRIPTED, /* the lab wrote it, or it is the plain setting with no fault */
    WAY_END,      /* the plain setting, with one range at one of its ends */
    WAY_SINGLE,   /* the plain setting, with one placement of one fault */
    WAY_DRAWN,    /* a drawn workload, with none, one or several faults */
    WAYS
} Way;

typedef struct {
    size_t by_way[WAYS];
    size_t schedules, commands, effort;
} Played;

typedef struct {
    Target *target;
    uint64_t seed;
    Finding *findings; /* one for each of the lab's checks */
    Played played;
    bool has_erred; /* a run ended in an error, which ends the search */
    GError *error;  /* if that was not the answer's */
} Explorer;

/* Plays and judges one schedule. NULL if it, or an earlier one, ended in an error. */
Run *explorer_try(Explorer *explorer, const Schedule *schedule, Way way);

/* The lab's plain setting, with this seed. */
Schedule *explorer_plain(const Explorer *explorer, uint64_t seed);

const Bounds *explorer_bounds(const Explorer *explorer);

void finding_clear(Finding *finding);
