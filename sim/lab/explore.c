#include "lab/explore.h"

#include "base/crew.h"
#include "base/draw.h"
#include "lab/code.h"
#include "lab/placement.h"

enum { DEFAULT_SCHEDULES = 500, LEAST_COMBINED = 200, MOST_SINGLES = 1500, SEED_BITS = 21 };

/* Once a check has failed, more schedules only refine the partial credit. That is not worth a long
 * wait, which is what an answer that polls a thousand times a second would cause. */
enum { MOST_EFFORT_AFTER_FAILING = 1000000 };

typedef struct {
    Verdict *verdict;
    Lab *lab;
    Finding *findings; /* NULL in a scout */
    GError *error;
    bool has_failed, is_over;
    bool needs_lines;
    size_t effort; /* since it first failed */

    /* A code lab's search is a row of sorties: one for each single fault, then chains. */
    const GArray *singles; /* of Fault */
    size_t single_sorties, next_sortie, budget;
} Explorer;

static void note(Explorer *explorer, size_t check, const Schedule *schedule) {
    if (!explorer->findings) return;
    Finding *finding = &explorer->findings[check];
    if (finding->schedule) return;
    finding->schedule = schedule_copy(schedule);
    finding->number = explorer->verdict->schedules;
}

/* Finding an actor's line at every step is slow, and only a story or a rare check reads it. The
 * scripted schedules, which is where most errors show, have lines from the start. */
static Run *play(Explorer *explorer, const Schedule *schedule, bool is_scripted) {
    RunOptions options = {.no_outcome = true, .no_lines = !is_scripted && !explorer->needs_lines};
    Run *run = run_play(explorer->verdict->target, schedule, &options);
    if (!options.no_lines || !(run->missed_lines || run->ran_away)) return run;
    run_free(run);
    explorer->needs_lines = true;
    return play(explorer, schedule, is_scripted);
}

/* Plays and judges one schedule. NULL when the exploring is over. */
static Run *try(Explorer *explorer, const Schedule *schedule, size_t *tally) {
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
    if (explorer->findings) explorer->findings[CHECK_RUNS].run = g_steal_pointer(&run);
    return NULL;
}

static Schedule *plain_schedule(const Explorer *explorer, uint64_t seed) {
    Schedule *schedule = schedule_copy(lab_setting(explorer->lab, SETTING_PLAIN)->schedule);
    schedule->seed = seed;
    return schedule;
}

/* With too little room for them all, they are spread evenly. */
static void try_single(Explorer *explorer, size_t sortie) {
    size_t index = sortie * explorer->singles->len / explorer->single_sorties;
    g_autoptr(Schedule) schedule = plain_schedule(explorer, explorer->verdict->seed);
    g_array_append_val(schedule->faults, g_array_index(explorer->singles, Fault, index));
    run_free(try(explorer, schedule, &explorer->verdict->covered.single));
}

static size_t last_fault_step(const Run *run) {
    size_t number = trace_length(run->trace);
    while (number > 0 && trace_step(run->trace, number)->kind != STEP_FAULT) number--;
    return number;
}

/* On a new seed, adds fault after fault. Each is placed in the run that the last one led to, so it
 * can strike the very code that recovers from it. */
static void try_chain(Explorer *explorer, uint64_t chain) {
    Verdict *verdict = explorer->verdict;
    const GArray *singles = explorer->singles;
    uint64_t drawn = draw(verdict->seed, str_hash(STR("chain")), chain);
    g_autoptr(Schedule) schedule = plain_schedule(explorer, drawn >> (64 - SEED_BITS));
    if (singles->len)
        g_array_append_val(schedule->faults, g_array_index(singles, Fault, drawn % singles->len));
    for (int faults = 1; verdict->schedules < explorer->budget; faults++) {
        g_autoptr(Run) run = try(explorer, schedule, &verdict->covered.combined);
        if (!run || faults == explorer->lab->code->most_faults) return;
        drawn = draw_mix(drawn);
        Fault fault;
        if (!placement_draw(explorer->lab, schedule, run, last_fault_step(run), drawn, &fault))
            return;
        g_array_append_val(schedule->faults, fault);
    }
}

static void try_sortie(Explorer *explorer, size_t sortie) {
    if (sortie < explorer->single_sorties)
        try_single(explorer, sortie);
    else
        try_chain(explorer, sortie - explorer->single_sorties);
}

/* Scouting. No sortie depends on another, so all cores can try them ahead. The explorer then takes
 * over the counts of each that found nothing, and from the first that did it goes on by itself. So
 * the verdict is the same with any number of cores. */

enum { SORTIES_PER_CORE = 32, MOST_SCOUTS = 8, MOST_SCOUTED = 100000 };

typedef struct {
    bool found_nothing;
    size_t schedules, commands;
} Report;

static bool scout_sortie(void *context, size_t piece, void *report) {
    Explorer scout = *(Explorer *)context;
    Verdict counts = {.target = scout.verdict->target, .seed = scout.verdict->seed};
    scout.verdict = &counts;
    scout.findings = NULL;
    try_sortie(&scout, scout.next_sortie + piece);
    g_clear_error(&scout.error);
    bool found_nothing = !scout.has_failed && !scout.is_over;
    *(Report *)report = (Report){found_nothing, counts.schedules, counts.commands};
    ((Explorer *)context)->needs_lines = scout.needs_lines;
    return found_nothing;
}

/* False if that is no longer worth while. */
static bool scout_ahead(Explorer *explorer) {
    Verdict *verdict = explorer->verdict;
    /* As many as are sure to fit the budget. */
    size_t singles =
        explorer->single_sorties - MIN(explorer->single_sorties, explorer->next_sortie);
    size_t room = explorer->budget - verdict->schedules - singles;
    size_t count = MIN(singles + room / (size_t)explorer->lab->code->most_faults, MOST_SCOUTED);
    size_t cores = MIN(MIN(count / SORTIES_PER_CORE, MOST_SCOUTS), crew_cores());
    if (cores < 2 || explorer->has_failed) return false;

    g_autofree Report *reports =
        crew_share(&(Pieces){count, sizeof *reports, cores, scout_sortie, explorer});
    for (const Report *report = reports; report < reports + count; report++) {
        if (!report->found_nothing) return false;
        bool is_single = explorer->next_sortie++ < explorer->single_sorties;
        *(is_single ? &verdict->covered.single : &verdict->covered.combined) += report->schedules;
        verdict->schedules += report->schedules;
        verdict->commands += report->commands;
    }
    return true;
}

static void try_directed(Explorer *explorer) {
    Verdict *verdict = explorer->verdict;
    for (guint i = SETTING_DIRECTED; i < explorer->lab->code->settings->len; i++)
        run_free(
            try(explorer, lab_setting(explorer->lab, i)->schedule, &verdict->covered.directed));
}

static void explore_code(Explorer *explorer, size_t budget) {
    Verdict *verdict = explorer->verdict;
    g_autoptr(Schedule) plain = plain_schedule(explorer, verdict->seed);
    g_autoptr(Run) baseline = try(explorer, plain, &verdict->covered.directed);
    if (!baseline) return;
    g_autoptr(GArray) singles = placement_list(explorer->lab, plain, baseline, 0);
    verdict->covered.single_possible = singles->len;
    size_t room = budget ? budget - MIN(budget, verdict->schedules) : MOST_SINGLES;
    explorer->singles = singles;
    explorer->single_sorties = MIN(singles->len, room);
    size_t so_far = verdict->schedules + explorer->single_sorties;
    explorer->budget =
        budget ? MAX(budget, so_far) : MAX(DEFAULT_SCHEDULES, so_far + LEAST_COMBINED);

    while (scout_ahead(explorer)) continue;
    while (verdict->schedules < explorer->budget && !explorer->is_over)
        try_sortie(explorer, explorer->next_sortie++);
}

bool explore(Verdict *verdict, size_t budget, Finding *findings, GError **error) {
    Explorer explorer = {.verdict = verdict, .lab = verdict->target->lab, .findings = findings};
    g_autoptr(Schedule) story = target_schedule(verdict->target, verdict->seed, NULL, NULL);
    if (explorer.lab->kind != LAB_BREAK)
        run_free(try(&explorer, story, &verdict->covered.directed));
    try_directed(&explorer);
    if (explorer.lab->kind == LAB_CODE) explore_code(&explorer, budget);
    if (explorer.error) g_propagate_error(error, explorer.error);
    return !explorer.error;
}
