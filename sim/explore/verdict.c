#include "explore/verdict.h"

#include "explore/explore.h"
#include "explore/shrink.h"
#include "lab/code.h"
#include "lab/explain.h"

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

static void tell(Verdict *verdict, Result *result, size_t check, Finding *finding) {
    bool is_slow = finding->run && finding->run->ran_away;
    result->run = is_slow ? g_steal_pointer(&finding->run)
                          : shrink(verdict->target, &finding->schedule, check);
    result->schedule = finding->number;
    result->token = target_token(verdict->target, finding->schedule);
    explain(result, result->run, check);
}

static void score(Verdict *verdict) {
    bool progresses = true;
    verdict->passed = true;
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = &g_array_index(verdict->results, Result, i);
        verdict->passed &= result->passed;
        progresses &= result->passed || !result->check->progress;
    }
    for (guint i = 0; i < verdict->results->len; i++) {
        Result *result = &g_array_index(verdict->results, Result, i);
        result->points = result->passed && progresses ? result->check->points : 0;
        verdict->score += result->points;
        verdict->max_score += result->check->points;
    }
}

static void judge(Verdict *verdict, Finding *findings) {
    const Result *runs = &g_array_index(verdict->results, Result, CHECK_RUNS);
    for (guint i = 0; i < verdict->results->len; i++) {
        Result *result = &g_array_index(verdict->results, Result, i);
        result->check = verdict->target->lab->checks->pdata[i];
        if (findings[i].schedule) {
            tell(verdict, result, i, &findings[i]);
        } else if (findings[CHECK_RUNS].schedule) {
            result->message = g_strdup("Not judged: an error came first.");
            result->token = g_strdup(runs->token);
        } else {
            result->passed = result->judged = true;
        }
    }
    score(verdict);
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
    if (lab->kind == LAB_CODE && !lab->expected) {
        status_fail(error, STATUS_BROKEN,
                    "%s/expected.txt is missing or unreadable. 'streamlab run' with the lab and "
                    "a solution prints what belongs in it.",
                    lab->folder);
        return NULL;
    }
    g_autoptr(Verdict) verdict = verdict_new(target, seed);
    g_autofree Finding *findings = g_new0(Finding, lab->checks->len);
    bool explored = explore(verdict, schedules, findings, error);
    if (explored) judge(verdict, findings);
    for (guint i = 0; i < lab->checks->len; i++) {
        schedule_free(findings[i].schedule);
        run_free(findings[i].run);
    }
    return explored ? g_steal_pointer(&verdict) : NULL;
}

void verdict_free(Verdict *verdict) {
    if (!verdict) return;
    g_array_unref(verdict->results);
    g_free(verdict);
}
