#include "explore/shrink.h"

#include "explore/workload.h"
#include "lab/code.h"

/* A long run counts as several tries. */
enum {
    MOST_TRIES = 150,
    EFFORT_OF_A_TRY = 1500,
    GUEST_EFFORT_OF_A_TRY = 150,
    EARLY_SPOTS = 3,
    HALVINGS = 6
};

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

static int tries_spent_on(const Shrinker *shrinker, const Run *run) {
    size_t effort_of_a_try = shrinker->target->guest ? GUEST_EFFORT_OF_A_TRY : EFFORT_OF_A_TRY;
    return run->ran_away ? MOST_TRIES : (int)(run->effort / effort_of_a_try);
}

/* Takes the candidate, and keeps it if it still fails. */
static bool adopt(Shrinker *shrinker, Schedule *candidate) {
    Run *run = ++shrinker->tries <= MOST_TRIES
                   ? run_play(shrinker->target, candidate, &(RunOptions){.no_outcome = true})
                   : NULL;
    if (run) shrinker->tries += tries_spent_on(shrinker, run);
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

/* Finds, by halving, a number below `known` that still fails. `set` puts it into a schedule. */
typedef void Setter(Schedule *schedule, const void *what, int64_t number);
static void lower(Shrinker *shrinker, Setter *set, const void *what, int64_t least, int64_t known) {
    for (int tries = 0; least < known && tries < HALVINGS; tries++) {
        int64_t number = tries ? least + (known - least) / 2 : least;
        Schedule *candidate = schedule_copy(shrinker->schedule);
        g_assert(least <= number && number < known);
        set(candidate, what, number);
        if (adopt(shrinker, candidate))
            known = number;
        else
            least = number + 1;
    }
}

static void set_repeats(Schedule *schedule, const void *index, int64_t repeats) {
    g_array_index(schedule->faults, Fault, *(const guint *)index).repeats = repeats;
}

static void lower_repeats(Shrinker *shrinker) {
    for (guint i = 0; i < shrinker->schedule->faults->len; i++)
        lower(shrinker, set_repeats, &i, 0,
              g_array_index(shrinker->schedule->faults, Fault, i).repeats);
}

static void set_value(Schedule *schedule, const void *name, int64_t number) {
    workload_set(schedule, name, json_integer(number));
}

/* Each drawn size or time goes back to the plain setting's, or else as far down as it can. */
static void simplify_values(Shrinker *shrinker) {
    const GArray *ranges = shrinker->target->lab->code->bounds.ranges;
    for (guint i = 0; i < ranges->len; i++) {
        const Range *range = &g_array_index(ranges, Range, i);
        if (!json_object_get(shrinker->schedule->values, range->name)) continue;
        Schedule *candidate = schedule_copy(shrinker->schedule);
        json_object_del(candidate->values, range->name);
        if (adopt(shrinker, candidate) || range->choices || range->is_for_each) continue;
        lower(shrinker, set_value, range->name, range->least,
              json_integer_value(json_object_get(shrinker->schedule->values, range->name)));
    }
}

/* A fault with `times` strikes several actions in a row. Moving another next to it could make more
 * failures in a row than the handout allows. */
static bool could_join_repeats(const Schedule *schedule) {
    for (guint i = 0; schedule->faults->len > 1 && i < schedule->faults->len; i++)
        if (g_array_index(schedule->faults, Fault, i).repeats) return true;
    return false;
}

static void move_faults_earlier(Shrinker *shrinker) {
    if (could_join_repeats(shrinker->schedule)) return;
    for (guint i = 0; i < shrinker->schedule->faults->len; i++) {
        Fault fault = g_array_index(shrinker->schedule->faults, Fault, i);
        if (!anchor_is_action(fault.anchor)) continue;
        for (int64_t nth = 1; nth < fault.nth && nth <= EARLY_SPOTS; nth++) {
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
    g_assert(check < target->lab->checks->len);
    Shrinker shrinker = {.target = target,
                         .check = check,
                         .schedule = *schedule,
                         .run = run_play(target, *schedule, &(RunOptions){.no_outcome = true})};
    if (target->guest) shrinker.tries = tries_spent_on(&shrinker, shrinker.run);
    /* expected.txt holds for the whole story only, and only a code lab's schedules can vary. */
    if (check != CHECK_STORY && target->lab->kind->is_explored) {
        drop_faults(&shrinker);
        simplify_values(&shrinker);
        lower_repeats(&shrinker);
        move_faults_earlier(&shrinker);
        drop_jobs(&shrinker);
        drop_faults(&shrinker);
    }
    g_assert(shrinker.run->error || run_failure(shrinker.run, check)); /* a run is repeatable */
    *schedule = shrinker.schedule;
    return shrinker.run;
}
