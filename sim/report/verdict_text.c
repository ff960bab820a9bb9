#include "report/verdict_text.h"

#include "base/text.h"
#include "lab/explain.h"
#include "lab/target.h"
#include "report/story.h"

/* More stories than this are a wall of text, and mostly of the same bug. */
enum { MOST_STORIES = 2, TITLE_COLUMNS = 62 };

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define DIM "\033[2m"

static void append_in(GString *out, bool colour, const char *code, const char *text) {
    g_string_append_printf(out, "%s%s%s", colour ? code : "", text, colour ? "\033[0m" : "");
}

static void append_line(GString *out, const char *label, const char *text) {
    text_append_safe(g_string_append(out, label), str_of(text));
    g_string_append_c(out, '\n');
}

static void append_heading(GString *out, const Lab *lab, const Check *check, bool colour) {
    append_in(out, colour, RED, "FAIL");
    text_append_safe(g_string_append(out, "  "), str_of(lab->name));
    text_append_safe(g_string_append(out, ": "), str_of(check->title));
}

static void append_evidence(GString *out, const char *diff, const GPtrArray *story) {
    if (diff) g_string_append_printf(out, "\n%s\n", diff);
    if (!story || story->len == 0) return;
    g_string_append_c(out, '\n');
    for (guint i = 0; i < story->len; i++) story_append_row(out, story->pdata[i]);
    g_string_append_c(out, '\n');
}

static void append_failure(GString *out, const Verdict *verdict, const Result *result, bool in_full,
                           bool colour) {
    append_heading(out, verdict->target->lab, result->check, colour);
    guint steps = result->story ? result->story->len : 0;
    if (verdict->target->lab->kind->is_explored && in_full && steps > 1) {
        g_autofree char *where = g_strdup_printf("    (schedule %zu of %zu, shrunk to %u steps)",
                                                 result->schedule, verdict->schedules, steps);
        append_in(out, colour, DIM, where);
    }
    append_line(out, "\n", result->message);
    append_evidence(out, result->diff, in_full && steps > 1 ? result->story : NULL);
    if (result->check->hint) append_line(out, "Hint: ", result->check->hint);
    g_autofree char *command = target_command(verdict->target, "view", result->token);
    append_line(out, "Watch it: ", command);
    g_string_append_c(out, '\n');
}

static void append_check(GString *out, const Result *result, bool colour) {
    g_string_append(out, "  ");
    if (result->judged)
        append_in(out, colour, result->passed ? GREEN : RED, result->passed ? "ok  " : "FAIL");
    else
        append_in(out, colour, DIM, "--  ");
    size_t start = g_string_append(out, "  ")->len;
    text_append_safe(out, str_of(result->check->title));
    size_t columns = text_columns((Str){out->str + start, out->len - start});
    if (result->check->points)
        g_string_append_printf(out, "%*s  %d/%d", TITLE_COLUMNS - (int)MIN(columns, TITLE_COLUMNS),
                               "", result->points, result->check->points);
    g_string_append_c(out, '\n');
}

static void append_part(GString *out, const char **separator, size_t count, const char *sentence,
                        size_t all) {
    if (count == 0) return;
    say_to(g_string_append(out, *separator), sentence, PLACE(count, count), PLACE(all, all));
    *separator = ", ";
}

void verdict_append_coverage(GString *out, const Verdict *verdict) {
    const char *separator = ", ";
    say_to(out, say_for_count(verdict->schedules, "{count} schedule", "{count} schedules"),
           PLACE(count, verdict->schedules));
    say_to(g_string_append(out, separator),
           say_for_count(verdict->commands, "{count} command", "{count} commands"),
           PLACE(count, verdict->commands));
    const size_t *by_way = verdict->by_way;
    separator = ": ";
    if (by_way[WAY_SCRIPTED] < verdict->schedules)
        append_part(out, &separator, by_way[WAY_SCRIPTED], SENTENCE("{count} scripted"), 0);
    append_part(out, &separator, by_way[WAY_END], SENTENCE("{count} at the end of a range"), 0);
    append_part(out, &separator, by_way[WAY_SINGLE],
                SENTENCE("{count} of the {all} placements of one fault"), verdict->singles);
    append_part(out, &separator, by_way[WAY_DRAWN], SENTENCE("{count} drawn"), 0);
    g_string_append_c(out, '.');
}

static void append_why_no_points(GString *out, const Verdict *verdict) {
    bool is_cut_short = false;
    for (guint i = 0; i < verdict->results->len; i++)
        is_cut_short |= !g_array_index(verdict->results, Result, i).judged;
    if (is_cut_short)
        say_to(out, "  The search ended early. The checks marked -- come once the others pass.\n");
    else if (verdict->withheld == WITHHELD_NO_PROGRESS)
        say_to(out, "  A check earns its points only once the work gets done.\n");
    else if (verdict->withheld == WITHHELD_AS_STARTER)
        say_to(out, "  Points begin once you pass a check that the starter fails.\n");
}

/* Two checks often fail by the same steps of the same run. */
static bool was_told(const Result *results, guint index) {
    const GPtrArray *story = results[index].story;
    for (guint i = 0; i < index; i++) {
        const GPtrArray *earlier = results[i].story;
        if (earlier && earlier->len == story->len &&
            !g_strcmp0(results[i].token, results[index].token))
            return true;
    }
    return false;
}

void verdict_append_text(GString *out, const Verdict *verdict, bool colour) {
    const Result *results = &g_array_index(verdict->results, Result, 0);
    int stories = 0;
    for (guint i = 0; i < verdict->results->len; i++) {
        if (results[i].passed || !results[i].judged) continue;
        bool is_new = results[i].story && results[i].story->len > 0 && !was_told(results, i);
        append_failure(out, verdict, &results[i], is_new && ++stories <= MOST_STORIES, colour);
    }
    for (guint i = 0; i < verdict->results->len; i++) append_check(out, &results[i], colour);
    append_why_no_points(out, verdict);

    append_in(g_string_append_c(out, '\n'), colour, verdict->passed ? GREEN : RED,
              verdict->passed ? "PASS" : "FAIL");
    text_append_safe(g_string_append(out, "  "), str_of(verdict->target->lab->name));
    g_string_append_printf(out, ": %d of %d points\n", verdict->score, verdict->max_score);
    g_autoptr(GString) coverage = g_string_new(NULL);
    verdict_append_coverage(coverage, verdict);
    append_in(out, colour, DIM, coverage->str);
    g_string_append_c(out, '\n');
}

void verdict_append_failures(GString *out, const Lab *lab, const Run *run, bool colour) {
    for (guint i = 0; i < run->failures->len; i++) {
        const Failure *failure = &g_array_index(run->failures, Failure, i);
        const Check *check = lab->checks->pdata[failure->check];
        append_heading(g_string_append_c(out, '\n'), lab, check, colour);
        append_line(out, "\n", failure->message);
        g_autoptr(GPtrArray) story = failure->diff ? NULL : explain_failure(run, failure);
        append_evidence(out, failure->diff, story);
        if (check->hint) append_line(out, "Hint: ", check->hint);
    }
}
