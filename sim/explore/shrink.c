#include "explore/shrink.h"

#include "lab/code.h"

/* A long run counts as several tries. */
enum { MOST_TRIES = 150, EFFORT_OF_A_TRY = 5000, EARLY_PLACES = 3 };

typedef struct {
    Target *target;
    size_t check;
    Schedule *schedule;
    Run *run;
    int tries;
} Shrinker;

static bool fails_alike(const Shrinker *shrinker, const Run *run) {
    if (shrinker->check != CHECK_RUNS) return !run->error && run_failure(run, shrinker->check);
    return status_of(run->error) == STATUS_WRONG && run->error_line == shrinker->run->error_line;
}

/* Takes the candidate, and keeps it if it still fails. */
static bool adopt(Shrinker *shrinker, Schedule *candidate) {
    Run *run = ++shrinker->tries <= MOST_TRIES
                   ? run_play(shrinker->target, candidate, &(RunOptions){.no_outcome = true})
                   : NULL;
    if (run) shrinker->tries += run->ran_away ? MOST_TRIES : (int)(run->effort / EFFORT_OF_A_TRY);
    bool keeps = run && fails_alike(shrinker, run);
    schedule_free(keeps ? shrinker->schedule : candidate);
    run_free(keeps ? shrinker->run : run);
    if (keeps) {
        shrinker->schedule = candidate;
        shrinker->run = run;
    }
    return keeps;
}

static void drop_faults(Shrinker *shrinker) {
    for (guint i = shrinker->schedule->faults->len; i-- > 0;) {
        Schedule *candidate = schedule_copy(shrinker->schedule);
        g_array_remove_index(candidate->faults, i);
        adopt(shrinker, candidate);
    }
}

static void hasten_faults(Shrinker *shrinker) {
    for (guint i = 0; i < shrinker->schedule->faults->len; i++) {
        Fault fault = g_array_index(shrinker->schedule->faults, Fault, i);
        if (fault.anchor > ANCHOR_AFTER) continue;
        for (int64_t nth = 1; nth < fault.nth && nth <= EARLY_PLACES; nth++) {
            Schedule *candidate = schedule_copy(shrinker->schedule);
            g_array_index(candidate->faults, Fault, i).nth = nth;
            if (adopt(shrinker, candidate)) break;
        }
    }
}

static void drop_jobs(Shrinker *shrinker) {
    const Lab *lab = shrinker->target->lab;
    uint32_t all = lab_jobs(lab, shrinker->schedule);
    for (uint32_t jobs = lab->code->least_jobs; jobs < all; jobs += 1 + jobs / 3) {
        Schedule *candidate = schedule_copy(shrinker->schedule);
        candidate->jobs = jobs;
        if (adopt(shrinker, candidate)) return;
    }
}

Run *shrink(Target *target, Schedule **schedule, size_t check) {
    Shrinker shrinker = {.target = target,
                         .check = check,
                         .schedule = *schedule,
                         .run = run_play(target, *schedule, &(RunOptions){.no_outcome = true})};
    /* expected.txt holds for the whole story only, and only a code lab's schedules can vary. */
    if (check != CHECK_STORY && target->lab->kind == LAB_CODE) {
        drop_faults(&shrinker);
        hasten_faults(&shrinker);
        drop_jobs(&shrinker);
        drop_faults(&shrinker);
    }
    *schedule = shrinker.schedule;
    return shrinker.run;
}
