#include "explore/sortie.h"

#include "base/draw.h"
#include "explore/placement.h"
#include "lab/code.h"

enum { SEED_BITS = 21 };

static void note(Explorer *explorer, size_t check, const Schedule *schedule) {
    Finding *finding = &explorer->findings[check];
    explorer->has_news |= !finding->schedule;
    if (finding->schedule || explorer->is_scout) return;
    finding->schedule = schedule_copy(schedule);
    finding->number = explorer->verdict->schedules;
}

/* Finding an actor's line at every step is slow, and only a story or a rare check reads it. The
 * scripted schedules, which is where most errors show, have lines from the start. */
static Run *play(Explorer *explorer, const Schedule *schedule, bool is_scripted) {
    RunOptions options = {.no_outcome = true, .no_lines = !is_scripted && !explorer->needs_lines};
    Run *run = run_play(explorer->verdict->target, schedule, &options);
    bool is_kept = run->ran_away && !explorer->is_scout; /* as too slow to be shrunk */
    if (!options.no_lines || !(run->missed_lines || is_kept)) return run;
    run_free(run);
    explorer->needs_lines = true;
    return play(explorer, schedule, is_scripted);
}

Run *sortie_try(Explorer *explorer, const Schedule *schedule, size_t *tally) {
    if (explorer->is_over) return NULL;
    Verdict *verdict = explorer->verdict;
    bool is_scripted = tally == &verdict->covered.directed;
    g_autoptr(Run) run = play(explorer, schedule, is_scripted);
    ++*tally;
    verdict->schedules++;
    verdict->commands += run->world->commands;
    for (guint i = 0; i < run->failures->len; i++)
        note(explorer, g_array_index(run->failures, Failure, i).check, schedule);
    explorer->has_failed |= run->failures->len > 0;
    if (explorer->has_failed) explorer->effort += run->effort;
    /* The scripted schedules are there for known mistakes: they always run. */
    if (!is_scripted) explorer->is_over = explorer->effort > MOST_EFFORT_AFTER_FAILING;
    if (!run->error) return g_steal_pointer(&run);

    explorer->is_over = true;
    if (status_of(run->error) != STATUS_WRONG) {
        explorer->error = g_steal_pointer(&run->error);
        return NULL;
    }
    note(explorer, CHECK_RUNS, schedule);
    if (!explorer->is_scout) explorer->findings[CHECK_RUNS].run = g_steal_pointer(&run);
    return NULL;
}

Schedule *sortie_plain(const Explorer *explorer, uint64_t seed) {
    Schedule *schedule = schedule_copy(lab_setting(explorer->lab, SETTING_PLAIN)->schedule);
    schedule->seed = seed;
    return schedule;
}

/* With too little room for them all, they are spread evenly. */
static void try_single(Explorer *explorer, size_t sortie) {
    size_t index = sortie * explorer->singles->len / explorer->single_sorties;
    g_autoptr(Schedule) schedule = sortie_plain(explorer, explorer->verdict->seed);
    g_array_append_val(schedule->faults, g_array_index(explorer->singles, Fault, index));
    run_free(sortie_try(explorer, schedule, sortie_tally(explorer, sortie)));
}

static size_t last_fault_step(const Run *run) {
    size_t number = trace_length(run->trace);
    while (number > 0 && trace_step(run->trace, number)->kind != STEP_FAULT) number--;
    return number;
}

/* On a new seed, adds fault after fault. Each is placed in the run that the last one led to, so it
 * can strike the very code that recovers from it. */
static void try_chain(Explorer *explorer, size_t sortie) {
    uint64_t chain = sortie - explorer->single_sorties;
    Verdict *verdict = explorer->verdict;
    const GArray *singles = explorer->singles;
    uint64_t drawn = draw(verdict->seed, str_hash(STR("chain")), chain);
    g_autoptr(Schedule) schedule = sortie_plain(explorer, drawn >> (64 - SEED_BITS));
    if (singles->len)
        g_array_append_val(schedule->faults, g_array_index(singles, Fault, drawn % singles->len));
    for (int faults = 1; verdict->schedules < explorer->budget; faults++) {
        g_autoptr(Run) run = sortie_try(explorer, schedule, sortie_tally(explorer, sortie));
        if (!run || faults == explorer->lab->code->most_faults) return;
        drawn = draw_mix(drawn);
        Fault fault;
        if (!placement_draw(explorer->lab, schedule, run, last_fault_step(run), drawn, &fault))
            return;
        g_array_append_val(schedule->faults, fault);
    }
}

void sortie_make(Explorer *explorer, size_t sortie) {
    (sortie < explorer->single_sorties ? try_single : try_chain)(explorer, sortie);
}
