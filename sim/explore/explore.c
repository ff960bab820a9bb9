#include "explore/explore.h"

#include "explore/ahead.h"
#include "lab/code.h"
#include "lab/target.h"

/* A search is bounded by effort (see Run), not by time, so it ends alike on any machine. */
enum {
    /* The number of schedules for a guest, and for an answer that polls hard or has failed a
     * progress check. Other answers get the number that their lab asks for. */
    LEAST_SCHEDULES = GUEST_SCHEDULES,
    /* The effort allowed before any schedule, and what is added over a whole search. */
    FIRST_EFFORT = 150000,
    MORE_EFFORT = 1800000,
    /* If the plain run alone takes more, a whole search is sure to pass what is allowed. */
    MOST_PLAIN_EFFORT = 4800,
    /* A guest is some thirty times slower than Lua. Once it has failed, the story and the directed
     * schedules go on only up to this effort. */
    FAILED_GUEST_EFFORT = 4000,
    /* The effort allowed to a guest for each schedule. */
    GUEST_EFFORT = 1000,
    /* How far a guest that has failed may run over GUEST_EFFORT, in all. */
    COSTLY_GUEST_EFFORT = 60000,
    FIRST_ROUND = 12, /* trials; each round is as long as all before it, up to: */
    LONGEST_ROUND = 4096,
};

typedef struct {
    Explorer *explorer;
    SearchOptions options;
    size_t budget; /* of schedules */
    Survey survey;
    size_t trials; /* made so far */
    /* The trials of one round all see what had been tried when it began. */
    size_t round_end;
    Tried tried_before, tried;
} ScheduleSearch;

static size_t effort_allowed(const ScheduleSearch *search, size_t schedules) {
    return FIRST_EFFORT + MORE_EFFORT / search->explorer->target->lab->code->schedules * schedules;
}

typedef struct {
    bool any, of_progress;
    bool suffices; /* a check has failed that ends the search: see SearchOptions */
} Failed;

static Failed what_failed(const ScheduleSearch *search) {
    const GPtrArray *checks = search->explorer->target->lab->checks;
    Failed failed = {0};
    for (guint i = 0; i < checks->len; i++) {
        if (!search->explorer->findings[i].schedule) continue;
        failed.any = true;
        failed.of_progress |= ((const Check *)checks->pdata[i])->progress;
        failed.suffices |= search->options.suffices && search->options.suffices[i];
    }
    return failed;
}

/* How many schedules the search will play, as things stand. Only the default number is lowered. */
static size_t schedules_wanted(const ScheduleSearch *search) {
    if (search->options.schedules) return search->budget;
    Failed failed = what_failed(search);
    bool is_costly =
        !failed.any && search->explorer->played.effort > effort_allowed(search, search->budget);
    return failed.of_progress || is_costly ? MIN(LEAST_SCHEDULES, search->budget) : search->budget;
}

static bool is_failed_guest(const ScheduleSearch *search) {
    return search->explorer->target->guest && !search->options.schedules && what_failed(search).any;
}

/* Only an answer that polls hard gets this far. */
static bool has_taken_too_long(const ScheduleSearch *search) {
    size_t effort = search->explorer->played.effort;
    if (!search->explorer->target->guest) return false;
    if (effort > FIRST_EFFORT + GUEST_EFFORT * search->budget) return true;
    return what_failed(search).any &&
           effort > COSTLY_GUEST_EFFORT + GUEST_EFFORT * search->explorer->played.schedules;
}

/* How many more schedules may be played. Once a check has failed, more of them only decide the
 * partial credit, which is not worth the long wait that an answer that polls hard would cause. */
static size_t room_left(const ScheduleSearch *search) {
    const Played *played = &search->explorer->played;
    Failed failed = what_failed(search);
    bool is_too_costly = played->effort > effort_allowed(search, played->schedules) ||
                         search->survey.plain_effort > MOST_PLAIN_EFFORT;
    if (search->explorer->has_erred || failed.suffices || (failed.any && is_too_costly)) return 0;
    if (is_failed_guest(search) || has_taken_too_long(search)) return 0;
    size_t wanted = schedules_wanted(search);
    return wanted - MIN(wanted, played->schedules);
}

static void add_played(Played *total, const Played *more) {
    for (size_t way = 0; way < WAYS; way++) total->by_way[way] += more->by_way[way];
    total->schedules += more->schedules;
    total->commands += more->commands;
    total->effort += more->effort;
}

static void count_trial(ScheduleSearch *search, const Attempts *attempts) {
    for (size_t i = 0; i < attempts->count; i++) tried_add(&search->tried, attempts->attempts[i]);
    if (++search->trials < search->round_end) return;
    search->round_end += MIN(search->round_end, LONGEST_ROUND);
    search->tried_before = search->tried;
}

/* Takes, in order, as many of the trials made ahead as the search would itself have made whole and
 * found nothing in. False if that was not all of them. */
static bool take_trials_made_ahead(ScheduleSearch *search) {
    Played *played = &search->explorer->played;
    size_t in_trials =
        played->by_way[WAY_SINGLE] + played->by_way[WAY_DRAWN] - search->survey.singles_played;
    size_t room = room_left(search), allowed = effort_allowed(search, played->schedules + room);
    /* How many trials fit in the room, at their average size so far. */
    size_t count = room * (search->trials + 1) / (in_trials + SCHEDULES_PER_TRIAL);
    count = MIN(count, search->round_end - search->trials);
    g_autofree TrialReport *reports =
        ahead_make(search->explorer, &search->survey, &search->tried_before, search->trials, count,
                   MAX(allowed, 2 * played->effort) - played->effort);
    for (size_t i = 0; reports && i < count; i++) {
        if (!reports[i].is_routine || reports[i].played.schedules > room_left(search)) return false;
        add_played(played, &reports[i].played);
        count_trial(search, &reports[i].attempts);
    }
    return reports != NULL;
}

static void search_code(ScheduleSearch *search) {
    Explorer *explorer = search->explorer;
    if (what_failed(search).suffices || is_failed_guest(search) || has_taken_too_long(search) ||
        !survey_plain(&search->survey, explorer))
        return;
    for (guint i = 0; i < explorer->target->lab->code->bounds.ranges->len; i++)
        survey_range(&search->survey, explorer, i, room_left(search));
    while (room_left(search) > 0 && survey_next_single(&search->survey, explorer)) continue;
    while (room_left(search) > 0) {
        if (take_trials_made_ahead(search) || room_left(search) == 0) continue;
        Attempts attempts = trial_make(explorer, &search->survey, &search->tried_before,
                                       search->trials, room_left(search));
        count_trial(search, &attempts);
    }
}

static bool has_seen_enough(const ScheduleSearch *search) {
    return what_failed(search).suffices ||
           (what_failed(search).any && has_taken_too_long(search)) ||
           (is_failed_guest(search) && search->explorer->played.effort > FAILED_GUEST_EFFORT);
}

/* These are there for known mistakes, so they are played whatever the budget. */
static void play_scripted(ScheduleSearch *search) {
    Explorer *explorer = search->explorer;
    const Lab *lab = explorer->target->lab;
    g_autoptr(Schedule) story = target_schedule(explorer->target, explorer->seed, NULL, NULL);
    if (!lab->kind->has_sections) run_free(explorer_try(explorer, story, WAY_SCRIPTED));
    for (guint i = SETTING_DIRECTED; i < lab->code->settings->len; i++)
        if (!has_seen_enough(search))
            run_free(explorer_try(explorer, lab_setting(lab, i)->schedule, WAY_SCRIPTED));
    for (guint i = 0; i < lab->code->hidden->len && !is_failed_guest(search); i++)
        run_free(explorer_try(explorer, lab->code->hidden->pdata[i], WAY_SCRIPTED));
}

SearchEnd explore(Explorer *explorer, SearchOptions options) {
    size_t usual =
        explorer->target->guest ? LEAST_SCHEDULES : explorer->target->lab->code->schedules;
    ScheduleSearch search = {explorer, options,
                             .budget = options.schedules ? options.schedules : usual,
                             .round_end = FIRST_ROUND};
    play_scripted(&search);
    SearchEnd end = {.is_cut_short = explorer->has_erred};
    if (!explorer->target->lab->kind->is_explored) return end;
    search_code(&search);
    end.is_cut_short = explorer->has_erred ||
                       (what_failed(&search).any && explorer->played.schedules < search.budget);
    end.singles = search.survey.singles ? search.survey.singles->len : 0;
    survey_clear(&search.survey);
    return end;
}
