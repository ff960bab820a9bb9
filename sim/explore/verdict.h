/* Checking an answer: every check of its lab over every schedule, and the shortest run that shows
 * each failure. */
#pragma once

#include "lab/run.h"

typedef struct {
    const Check *check;
    bool passed;
    bool judged; /* false when an error ended the checking first; it has not passed */
    int points;  /* earned */

    /* For a failure. */
    char *message;
    char *diff;       /* expected against actual, or NULL */
    char *token;      /* replays it */
    size_t schedule;  /* which one found it, from 1 */
    Run *run;         /* the shrunk run, or NULL */
    GPtrArray *story; /* of the run's Step: the few that explain it */
} Result;

typedef struct {
    Target *target;
    uint64_t seed;
    bool passed;
    int score, max_score;
    size_t schedules, commands; /* explored; shrinking is not counted */
    struct {
        size_t directed, single, single_possible, combined;
    } covered;
    GArray *results; /* of Result, one for each of the lab's checks */
} Verdict;

/* `schedules` is the budget, or 0 for the default. Fails only with a broken lab (STATUS_BROKEN) or
 * an answer that cannot be read (STATUS_USAGE). Free the verdict before the target. */
Verdict *verdict_reach(Target *target, uint64_t seed, size_t schedules, GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
