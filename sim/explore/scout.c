#include "explore/scout.h"

#include "base/parallel.h"
#include "lab/code.h"

enum { SORTIES_PER_SCOUT = 32, MOST_SCOUTS = 8, MOST_SORTIES = 100000 };

typedef struct {
    bool is_routine;
    size_t schedules, commands, effort;
} Report;

/* Each process has its own copy. */
typedef struct {
    Explorer *explorer;
    size_t effort, most_effort; /* its share of the patience: what lies beyond would be wasted */
} Mission;

static size_t effort_left(const Explorer *explorer) {
    return MOST_EFFORT_AFTER_FAILING - MIN(explorer->effort, MOST_EFFORT_AFTER_FAILING);
}

static bool scout_sortie(void *context, size_t piece, void *report) {
    Mission *mission = context;
    Explorer *explorer = mission->explorer, scout = *explorer;
    Verdict counts = {.target = scout.verdict->target, .seed = scout.verdict->seed};
    scout.verdict = &counts;
    scout.is_scout = true;
    scout.has_news = false;
    sortie_make(&scout, scout.next_sortie + piece);
    g_clear_error(&scout.error);
    explorer->needs_lines = scout.needs_lines;
    bool is_routine = !scout.has_news && !scout.is_over;
    size_t effort = scout.effort - explorer->effort;
    *(Report *)report = (Report){is_routine, counts.schedules, counts.commands, effort};
    return is_routine && (mission->effort += effort) <= mission->most_effort;
}

/* As many sorties as are sure to fit the budget. */
static size_t count_ahead(const Explorer *explorer) {
    size_t room = explorer->budget - explorer->verdict->schedules;
    size_t singles =
        explorer->single_sorties - MIN(explorer->single_sorties, explorer->next_sortie);
    singles = MIN(singles, room);
    return MIN(singles + (room - singles) / (size_t)explorer->lab->code->most_faults, MOST_SORTIES);
}

bool scout_ahead(Explorer *explorer) {
    size_t count = count_ahead(explorer), scouts = MIN(count / SORTIES_PER_SCOUT, MOST_SCOUTS);
    if (scouts < 2 || parallel_cores() < 2) return false;
    Mission mission = {explorer,
                       .most_effort = effort_left(explorer) / MIN(scouts, parallel_cores())};
    g_autofree Report *reports =
        parallel_run(&(Pieces){count, sizeof *reports, scouts, scout_sortie, &mission});
    for (const Report *report = reports; report < reports + count; report++) {
        explorer->needs_lines |= !report->is_routine;
        if (!report->is_routine || report->effort > effort_left(explorer)) return false;
        *sortie_tally(explorer, explorer->next_sortie++) += report->schedules;
        explorer->verdict->schedules += report->schedules;
        explorer->verdict->commands += report->commands;
        explorer->effort += report->effort;
    }
    return true;
}
