#include "explore/verdict.h"

#include "base/limits.h"
#include "explore/explore.h"
#include "explore/shrink.h"
#include "lab/code.h"
#include "lab/explain.h"
#include "lab/target.h"

enum { STEPS_PLAYED_AGAIN = 3000 }; /* more are only the polls of an answer that polls hard */

static void result_clear(void *data) {
    Result *result = data;
    g_free(result->message);
    g_free(result->diff);
    g_free(result->token);
    if (result->story) g_ptr_array_unref(result->story);
    run_free(result->run);
}

static void explain(Result *result, const Run *run, size_t check) {
    const Failure *failure = run_failure(run, check);
    result->judged = true;
    result->message = g_strdup(failure ? failure->message : run->error->message);
    result->diff = failure ? g_strdup(failure->diff) : NULL;
    result->story = result->diff ? g_ptr_array_new() : explain_failure(run, failure);
}

/* A run can be large, and each check that failed has one. */
static void keep_only_story(Run *run, GPtrArray *story) {
    Trace *steps = trace_extract(story);
    g_clear_pointer(&run->world, world_free);
    trace_free(run->trace);
    run->trace = steps;
}

static void tell(Verdict *verdict, Result *result, size_t check, Finding *finding) {
    result->run = finding->run ? g_steal_pointer(&finding->run)
                               : shrink(verdict->target, &finding->schedule, check);
    result->schedule = finding->number;
    result->token = target_token(verdict->target, finding->schedule);
    explain(result, result->run, check);
    keep_only_story(result->run, result->story);
}

static Result *result_at(const Verdict *verdict, size_t check) {
    return &g_array_index(verdict->results, Result, check);
}

static Explorer explorer_for(Target *target, uint64_t seed) {
    return (Explorer){target, seed, .findings = g_new0(Finding, target->lab->checks->len)};
}

static void explorer_clear(Explorer *explorer) {
    for (guint i = 0; i < explorer->target->lab->checks->len; i++)
        finding_clear(&explorer->findings[i]);
    g_free(explorer->findings);
    g_clear_error(&explorer->error);
}

/* Whether the answer passes a check that the lab's starter fails. A lab whose starter is missing,
 * or fails nothing, gives no answer anything for free. */
static bool improves_on_starter(const Verdict *verdict, size_t schedules) {
    Lab *lab = verdict->target->lab;
    g_autofree char *path = lab_starter_path(lab);
    Source *source = source_read(path, LIMIT_ANSWER_BYTES, NULL);
    if (!source) return true;
    g_autoptr(Target) starter = target_new(TARGET_LAB, lab, source);
    g_autofree bool *passed = g_new(bool, lab->checks->len);
    for (guint i = 0; i < lab->checks->len; i++) passed[i] = result_at(verdict, i)->passed;

    Explorer explorer = explorer_for(starter, verdict->seed);
    explore(&explorer, (SearchOptions){schedules, .suffices = passed});
    bool fails_any = false, improves = false;
    for (guint i = 0; i < lab->checks->len; i++) {
        fails_any |= explorer.findings[i].schedule != NULL;
        improves |= explorer.findings[i].schedule && passed[i];
    }
    explorer_clear(&explorer);
    return improves || !fails_any;
}

static void score(Verdict *verdict, size_t schedules) {
    bool progresses = true, is_hopeless = false;
    int points = 0;
    verdict->passed = true;
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = result_at(verdict, i);
        verdict->passed &= result->passed;
        progresses &= result->passed || !result->check->progress;
        is_hopeless |=
            result->judged && !result->passed && (result->check->progress || i == CHECK_RUNS);
        points += result->passed ? result->check->points : 0;
        verdict->max_score += result->check->points;
    }
    verdict->is_unscored = verdict->target->guest && !schedules && !verdict->passed && !is_hopeless;
    if (verdict->is_unscored) return;
    if (points && !progresses)
        verdict->withheld = WITHHELD_NO_PROGRESS;
    else if (points && !verdict->passed && !improves_on_starter(verdict, schedules))
        verdict->withheld = WITHHELD_AS_STARTER;
    if (verdict->withheld) return;
    verdict->score = points;
    for (guint i = 0; i < verdict->results->len; i++) {
        Result *result = result_at(verdict, i);
        result->points = result->passed ? result->check->points : 0;
    }
}

static void judge(Verdict *verdict, Finding *findings, bool is_cut_short) {
    for (guint i = 0; i < verdict->results->len; i++) {
        Result *result = result_at(verdict, i);
        result->check = verdict->target->lab->checks->pdata[i];
        if (findings[i].schedule) {
            tell(verdict, result, i, &findings[i]);
        } else if (findings[CHECK_RUNS].schedule) {
            result->message = say("Not judged: an error came first.");
            result->token = g_strdup(result_at(verdict, CHECK_RUNS)->token);
        } else if (is_cut_short && i != CHECK_STORY) { /* the story has just the one schedule */
            result->message =
                say("Not judged: the search ended early, at another check's failure.");
        } else {
            result->passed = result->judged = true;
        }
    }
}

/* Plays the schedule with nothing taken from memory. An error that is no verdict is the explorer's.
 */
static void play_again(Explorer *explorer, const Schedule *schedule) {
    Target *target = explorer->target;
    /* Another core may have played it, so the first time is for there to be something to compare.
     */
    for (int time = 0; time < 2 && !explorer->error; time++) {
        target->guest->plays_afresh = time > 0;
        g_autoptr(Run) run = run_play(
            target, schedule, &(RunOptions){.no_outcome = true, .step_limit = STEPS_PLAYED_AGAIN});
        if (run->error && status_of(run->error) != STATUS_WRONG)
            explorer->error = g_steal_pointer(&run->error);
    }
    target->guest->plays_afresh = false;
}

/* Lua is repeatable by construction. Any other answer has to show it: in the story, and in the
 * first schedule that it failed. */
static void confirm(Explorer *explorer) {
    const Finding *first = NULL;
    for (guint i = 0; i < explorer->target->lab->checks->len; i++) {
        const Finding *finding = &explorer->findings[i];
        if (finding->run) return; /* it ran away, so it is too slow */
        if (finding->schedule && (!first || finding->number < first->number)) first = finding;
    }
    play_again(explorer, lab_setting(explorer->target->lab, SETTING_STORY)->schedule);
    if (first && first->number > 1) play_again(explorer, first->schedule);
}

/* A run that is played again, to be shrunk, can end in an error that is no verdict. */
static bool is_sure(const Verdict *verdict, GError **error) {
    for (guint i = 0; i < verdict->results->len; i++) {
        Run *run = result_at(verdict, i)->run;
        if (!run || !run->error || status_of(run->error) == STATUS_WRONG) continue;
        g_propagate_error(error, g_steal_pointer(&run->error));
        return false;
    }
    return true;
}

static Verdict *verdict_new(Target *target, uint64_t seed) {
    Verdict *verdict = g_new(Verdict, 1);
    *verdict = (Verdict){
        .target = target, .seed = seed, .results = g_array_new(FALSE, TRUE, sizeof(Result))};
    g_array_set_clear_func(verdict->results, result_clear);
    g_array_set_size(verdict->results, target->lab->checks->len);
    return verdict;
}

Verdict *verdict_reach(Target *target, uint64_t seed, size_t schedules, GError **error) {
    const Lab *lab = target->lab;
    if (lab->kind->has_story && !lab->expected) {
        fail_with(error, STATUS_BROKEN,
                  "{folder}/expected.txt is missing or unreadable. 'streamlab run' with the lab "
                  "and a solution prints what belongs in it.",
                  PLACE(folder, lab->folder));
        return NULL;
    }
    Explorer explorer = explorer_for(target, seed);
    SearchEnd end = explore(&explorer, (SearchOptions){.schedules = schedules});
    if (target->guest) confirm(&explorer);
    Verdict *verdict = NULL;
    if (explorer.error) {
        g_propagate_error(error, g_steal_pointer(&explorer.error));
    } else {
        verdict = verdict_new(target, seed);
        verdict->schedules = explorer.played.schedules;
        verdict->commands = explorer.played.commands;
        memcpy(verdict->by_way, explorer.played.by_way, sizeof verdict->by_way);
        verdict->singles = end.singles;
        judge(verdict, explorer.findings, end.is_cut_short);
        score(verdict, schedules);
        if (!is_sure(verdict, error)) g_clear_pointer(&verdict, verdict_free);
    }
    explorer_clear(&explorer);
    return verdict;
}

void verdict_free(Verdict *verdict) {
    if (!verdict) return;
    g_array_unref(verdict->results);
    g_free(verdict);
}
