#include "explore/ahead.h"

#include "base/parallel.h"

enum { LEAST_TRIALS_PER_CORE = 3, MOST_CORES = 8 };

/* Each process has its own copy. */
typedef struct {
    const Explorer *explorer;
    const Survey *survey;
    const Tried *tried;
    size_t first;
    size_t effort, most_effort;
} Share;

static bool make_trial(void *context, size_t piece, void *result) {
    Share *share = context;
    const Finding *known = share->explorer->findings;
    guint checks = share->explorer->target->lab->checks->len;
    Explorer scratch = {share->explorer->target, share->explorer->seed,
                        .findings = g_memdup2(known, checks * sizeof *known)};
    Attempts attempts = trial_make(&scratch, share->survey, share->tried, share->first + piece,
                                   SCHEDULES_PER_TRIAL);

    bool is_routine = !scratch.has_erred;
    for (guint i = 0; i < checks; i++) {
        if (scratch.findings[i].schedule == known[i].schedule) continue;
        is_routine = false;
        finding_clear(&scratch.findings[i]);
    }
    g_free(scratch.findings);
    g_clear_error(&scratch.error);
    *(TrialReport *)result = (TrialReport){is_routine, scratch.played, attempts};
    share->effort += scratch.played.effort;
    return is_routine && share->effort <= share->most_effort;
}

TrialReport *ahead_make(const Explorer *explorer, const Survey *survey, const Tried *tried,
                        size_t first, size_t count, size_t most_effort) {
    size_t cores = MIN(MIN(count / LEAST_TRIALS_PER_CORE, MOST_CORES), parallel_cores());
    if (cores < 2) return NULL;
    Share share = {explorer, survey, tried, first, .most_effort = most_effort / cores};
    return parallel_run(&(Pieces){count, sizeof(TrialReport), cores, make_trial, &share});
}
