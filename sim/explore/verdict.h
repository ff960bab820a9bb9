/* Checking an answer: every check of its lab over every schedule, and the shortest run that shows
 * each failure. */
#pragma once

#include "explore/explorer.h"

typedef struct {
    const Check *check;
    bool passed;
    bool judged; /* false when the search was cut short before it failed; it has not passed */
    int points;  /* earned */

    /* For a failure. */
    char *message;
    char *diff;       /* expected against actual, or NULL */
    char *token;      /* replays it */
    size_t schedule;  /* which one found it, from 1 */
    Run *run;         /* the shrunk run, without its world or any step but the story's; or NULL */
    GPtrArray *story; /* of the run's Step: the few that explain it */
} Result;

typedef struct {
    Target *target;
    uint64_t seed;
    bool passed;
    int score, max_score;
    bool is_unscored; /* the search stopped at the first failure, so `grade` may give more */
    size_t schedules, commands; /* explored; shrinking is not counted */
    size_t by_way[WAYS];        /* how those schedules came about */
    size_t singles;             /* how many placements of one fault there are */
    /* Why the checks that passed have earned no points, if they have not. */
    enum { WITHHELD_NOT, WITHHELD_NO_PROGRESS, WITHHELD_AS_STARTER } withheld;
    GArray *results; /* of Result, one for each of the lab's checks */
} Verdict;

/* `schedules` is the budget, or 0 for the default. Fails only with a broken lab (STATUS_BROKEN) or
 * an answer that cannot be read (STATUS_USAGE). Free the verdict before the target. */
Verdict *verdict_reach(Target *target, uint64_t seed, size_t schedules, GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
