#include "explore/explorer.h"

#include "lab/code.h"

/* An answer in another language that polls fast through a long silence would take minutes. Such a
 * schedule is left there, unjudged. */
enum { GUEST_MOST_STEPS = 40000, UNFINISHED_FACTOR = 10 };

static void note(Explorer *explorer, size_t check, const Schedule *schedule) {
    g_assert(check < explorer->target->lab->checks->len);
    Finding *finding = &explorer->findings[check];
    if (!finding->schedule)
        *finding = (Finding){schedule_copy(schedule), .number = explorer->played.schedules};
}

Run *explorer_try(Explorer *explorer, const Schedule *schedule, Way way) {
    if (explorer->has_erred) return NULL;
    RunOptions options = {.no_outcome = true, .log_actions = true};
    if (explorer->target->guest && way != WAY_SCRIPTED) options.step_limit = GUEST_MOST_STEPS;
    g_autoptr(Run) run = run_play(explorer->target, schedule, &options);
    Played *played = &explorer->played;
    played->by_way[way]++;
    played->schedules++;
    played->commands += run->world->commands;
    played->effort += run->effort;
    /* So that the search draws few more like it. */
    if (world_is_over(run->world)) run->effort *= UNFINISHED_FACTOR;
    for (guint i = 0; i < run->failures->len; i++)
        note(explorer, g_array_index(run->failures, Failure, i).check, schedule);
    if (!run->error) return g_steal_pointer(&run);

    explorer->has_erred = true;
    if (status_of(run->error) != STATUS_WRONG) {
        explorer->error = g_steal_pointer(&run->error);
        return NULL;
    }
    note(explorer, CHECK_RUNS, schedule);
    if (run->ran_away) explorer->findings[CHECK_RUNS].run = g_steal_pointer(&run);
    return NULL;
}

Schedule *explorer_plain(const Explorer *explorer, uint64_t seed) {
    Schedule *schedule = schedule_copy(lab_setting(explorer->target->lab, SETTING_PLAIN)->schedule);
    schedule->seed = seed;
    return schedule;
}

const Bounds *explorer_bounds(const Explorer *explorer) {
    return &explorer->target->lab->code->bounds;
}

void finding_clear(Finding *finding) {
    g_clear_pointer(&finding->schedule, schedule_free);
    g_clear_pointer(&finding->run, run_free);
}
