#include "explore/survey.h"

#include "explore/workload.h"
#include "lab/code.h"

enum { LONG_SLEEP_MS = 1000 };

static int compare_ranks(const void *a, const void *b) {
    guint first = ((const Single *)a)->rank, second = ((const Single *)b)->rank;
    return (first > second) - (first < second);
}

/* A key that is the same for actions of one name that all did, or all did not, bring entries. */
static void *sort_of(const LoggedAction *action) {
    return (char *)action->name + action->got_entries;
}

static GArray *list_singles(const Explorer *explorer, const Spots *spots) {
    GArray *singles = g_array_new(FALSE, FALSE, sizeof(Single));
    for (guint i = 0; i < explorer_bounds(explorer)->faults->len; i++) {
        const AllowedFault *allowed =
            &g_array_index(explorer_bounds(explorer)->faults, AllowedFault, i);
        g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        placement_list(spots, &allowed->most, 0, found);
        for (guint j = 0; j < found->len; j++) {
            guint spot = g_array_index(found, guint, j);
            void *sort =
                placement_needs_action(&allowed->most) ? sort_of(spots_action(spots, spot)) : NULL;
            Single single = {allowed, spot,
                             .rank = GPOINTER_TO_UINT(g_hash_table_lookup(seen, sort))};
            g_hash_table_insert(seen, sort, GUINT_TO_POINTER(single.rank + 1));
            g_array_append_val(singles, single);
        }
    }
    g_array_sort(singles, compare_ranks); /* it is stable */
    return singles;
}

bool survey_plain(Survey *survey, Explorer *explorer) {
    g_autoptr(Schedule) plain = explorer_plain(explorer, explorer->seed);
    g_autoptr(Run) run = explorer_try(explorer, plain, WAY_SCRIPTED);
    if (!run) return false;
    survey->plain = spots_new(run, lab_jobs(explorer->target->lab, plain));
    survey->plain_effort = run->effort;
    survey->singles = list_singles(explorer, survey->plain);
    survey->revealing = g_array_new(FALSE, FALSE, sizeof(Single));
    survey->costs = g_new0(size_t, explorer_bounds(explorer)->ranges->len);
    return true;
}

/* Some workers sleep longer when they have long been idle. If this workload made one do so, it is
 * played again with a cue just as that sleep begins: the worst moment for a job to come. */
static void cue_into_sleeps(const Survey *survey, Explorer *explorer, const Schedule *schedule,
                            const Run *run, size_t *room) {
    const GArray *faults = explorer_bounds(explorer)->faults;
    g_autoptr(Spots) spots = spots_new(run, lab_jobs(explorer->target->lab, schedule));
    for (guint i = 0; i < faults->len; i++) {
        Fault cue = g_array_index(faults, AllowedFault, i).most;
        if (cue.kind != FAULT_CUE) continue;
        cue.anchor = ANCHOR_AFTER;
        for (guint actor = 0; *room > 0 && actor < spots->actor_count; actor++) {
            Sleep longest = placement_longest_sleep(spots, &cue, actor);
            if (longest.ms < LONG_SLEEP_MS ||
                longest.ms <= placement_longest_sleep(survey->plain, &cue, actor).ms)
                continue;
            g_autoptr(Schedule) cued = schedule_copy(schedule);
            Fault fault = placement_fault(spots, &cue, longest.spot, false, false);
            g_array_append_val(cued->faults, fault);
            run_free(explorer_try(explorer, cued, WAY_END));
            --*room;
        }
    }
}

void survey_range(Survey *survey, Explorer *explorer, guint index, size_t room) {
    const Range *range = &g_array_index(explorer_bounds(explorer)->ranges, Range, index);
    for (size_t end = workload_ends(range); end-- > 0 && room-- > 0;) {
        g_autoptr(Schedule) schedule = explorer_plain(explorer, explorer->seed);
        workload_set_end(schedule, range, end);
        g_autoptr(Run) run = explorer_try(explorer, schedule, WAY_END);
        if (!run || end + 1 < workload_ends(range)) continue;
        survey->costs[index] = run->effort / survey->plain_effort;
        cue_into_sleeps(survey, explorer, schedule, run, &room);
    }
}

void survey_clear(Survey *survey) {
    g_clear_pointer(&survey->plain, spots_free);
    g_clear_pointer(&survey->singles, g_array_unref);
    g_clear_pointer(&survey->revealing, g_array_unref);
    g_clear_pointer(&survey->costs, g_free);
}

Run *survey_try_single(const Survey *survey, Explorer *explorer, guint index) {
    const Single *single = &g_array_index(survey->singles, Single, index);
    g_autoptr(Schedule) schedule = explorer_plain(explorer, explorer->seed);
    Fault fault =
        placement_fault(survey->plain, &single->allowed->most, single->spot, false, false);
    g_array_append_val(schedule->faults, fault);
    return explorer_try(explorer, schedule, WAY_SINGLE);
}

static guint count_news(const Spots *plain, const Spots *other) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plain->actions->len; i++)
        g_hash_table_add(known, GUINT_TO_POINTER(plain->situations[i]));
    guint news = 0;
    for (guint i = 0; i < other->actions->len; i++)
        news += g_hash_table_add(known, GUINT_TO_POINTER(other->situations[i])) != FALSE;
    return news;
}

/* The list begins with one single of each kind, and the better of two of a kind stands there. */
static void add_revealing(GArray *revealing, Single single) {
    for (guint i = 0; i < revealing->len; i++) {
        Single *best = &g_array_index(revealing, Single, i), other = *best;
        if (best->allowed->most.kind != single.allowed->most.kind) continue;
        if (single.news > best->news) {
            *best = single;
            single = other;
        }
        g_array_append_val(revealing, single);
        return;
    }
    guint index = 0;
    for (bool is_seen[FAULT_KINDS] = {false}; index < revealing->len; index++) {
        const Single *earlier = &g_array_index(revealing, Single, index);
        if (is_seen[earlier->allowed->most.kind] || earlier->news < single.news) break;
        is_seen[earlier->allowed->most.kind] = true;
    }
    g_array_insert_val(revealing, index, single);
}

bool survey_next_single(Survey *survey, Explorer *explorer) {
    if (survey->singles_played == survey->singles->len) return false;
    Single single = g_array_index(survey->singles, Single, survey->singles_played);
    if (single.rank > 0) return false;
    g_autoptr(Run) run = survey_try_single(survey, explorer, survey->singles_played++);
    g_autoptr(Spots) spots = run ? spots_new(run, survey->plain->jobs) : NULL;
    single.news = spots ? count_news(survey->plain, spots) : 0;
    if (single.news) add_revealing(survey->revealing, single);
    return true;
}
