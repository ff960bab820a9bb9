#include "explore/explore.h"

#include "explore/placement.h"
#include "explore/scout.h"
#include "lab/code.h"

enum { DEFAULT_SCHEDULES = 500, LEAST_COMBINED = 200, MOST_SINGLES = 1500 };

static void try_directed(Explorer *explorer) {
    Verdict *verdict = explorer->verdict;
    for (guint i = SETTING_DIRECTED; i < explorer->lab->code->settings->len; i++)
        run_free(sortie_try(explorer, lab_setting(explorer->lab, i)->schedule,
                            &verdict->covered.directed));
}

static void explore_code(Explorer *explorer, size_t budget) {
    Verdict *verdict = explorer->verdict;
    g_autoptr(Schedule) plain = sortie_plain(explorer, verdict->seed);
    g_autoptr(Run) baseline = sortie_try(explorer, plain, &verdict->covered.directed);
    if (!baseline) return;
    g_autoptr(GArray) singles = placement_list(explorer->lab, plain, baseline, 0);
    verdict->covered.single_possible = singles->len;
    size_t room = budget ? budget - MIN(budget, verdict->schedules) : MOST_SINGLES;
    explorer->singles = singles;
    explorer->single_sorties = MIN(singles->len, room);
    size_t so_far = verdict->schedules + explorer->single_sorties;
    explorer->budget =
        budget ? MAX(budget, so_far) : MAX(DEFAULT_SCHEDULES, so_far + LEAST_COMBINED);

    while (verdict->schedules < explorer->budget && !explorer->is_over)
        if (!scout_ahead(explorer)) sortie_make(explorer, explorer->next_sortie++);
}

bool explore(Verdict *verdict, size_t budget, Finding *findings, GError **error) {
    Explorer explorer = {.verdict = verdict, .lab = verdict->target->lab, .findings = findings};
    g_autoptr(Schedule) story = target_schedule(verdict->target, verdict->seed, NULL, NULL);
    if (explorer.lab->kind != LAB_BREAK)
        run_free(sortie_try(&explorer, story, &verdict->covered.directed));
    try_directed(&explorer);
    if (explorer.lab->kind == LAB_CODE) explore_code(&explorer, budget);
    if (explorer.error) g_propagate_error(error, explorer.error);
    return !explorer.error;
}
