#include "report/verdict_text.h"

#include "base/text.h"
#include "explore/telling.h"
#include "lab/code.h"
#include "lab/explain.h"
#include "lab/target.h"
#include "report/story.h"

enum { TITLE_COLUMNS = 62, USUAL_LINES = 24, LEAST_EVIDENCE_LINES = 6 };

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define DIM "\033[2m"

/* append_said(out, style, sentence, places...) appends safe text. The style may be NULL. */
#define append_said(out, style, ...) append_sentence(out, style, SENTENCE_AND_PLACES(__VA_ARGS__))

static void append_sentence(GString *out, const char *style, const char *sentence,
                            const Place *places) {
    g_autofree char *text = say_new(sentence, places);
    if (style) g_string_append(out, style);
    text_append_safe(out, str_of(text));
    if (style) g_string_append(out, "\033[0m");
}

/* How many lines of the screen one line of text takes. Styles take no room. */
static size_t height_of_line(Str line, size_t columns) {
    size_t width = text_columns(line);
    for (size_t i = 0; i < line.length; i++)
        if (line.data[i] == '\033') width -= MIN(width, strcspn(line.data + i, "m") + 1);
    return columns && width ? 1 + (width - 1) / columns : 1;
}

static size_t height_of(const GString *text, size_t columns) {
    size_t height = 0;
    for (Str rest = str_of_buffer(text), line; source_next_line(&rest, &line);)
        height += height_of_line(line, columns);
    return height;
}

static void append_heading(GString *out, const Lab *lab, const Check *check, bool colour) {
    append_said(out, colour ? RED : NULL, "FAIL");
    append_said(out, NULL, "  {lab}: {check}", PLACE(lab, lab->name), PLACE(check, check->title));
}

/* Takes lines out of the middle: a story's start has the job, and its end what went wrong. */
static void append_at_most(GString *out, const GString *text, Screen room) {
    if (height_of(text, room.columns) <= room.lines) {
        g_string_append(out, text->str);
        return;
    }
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    size_t count = g_strv_length(lines) - 1, head = 0, tail = 0;
    for (size_t left = room.lines - 1;;) {
        bool from_end = tail <= head;
        size_t height =
            height_of_line(str_of(lines[from_end ? count - 1 - tail : head]), room.columns);
        if (height > left) break;
        left -= height;
        *(from_end ? &tail : &head) += 1;
    }
    for (size_t i = 0; i < count; i++) {
        if (i < head || i >= count - tail)
            g_string_append_printf(out, "%s\n", lines[i]);
        else if (i == head)
            say_to(out,
                   say_for_count(count - head - tail, "    ... {count} more line ...\n",
                                 "    ... {count} more lines ...\n"),
                   PLACE(count, count - head - tail));
    }
}

/* A row that is wider than the screen gives up the padding before its last column. */
static void append_row(GString *out, const Step *step, StoryColumns table, size_t columns) {
    size_t start = out->len;
    story_append_row(out, step, table);
    if (height_of_line((Str){out->str + start, out->len - start - 1}, columns) == 1) return;
    const char *gap = g_strrstr(out->str + start, "  "), *from = gap;
    while (from && from > out->str + start && from[-1] == ' ') from--;
    if (gap) g_string_erase(out, from - out->str, gap - from);
}

/* One long command must not push the other rows off the screen. */
static StoryColumns table_within(const GPtrArray *story, size_t columns) {
    StoryColumns table = story_columns(story);
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; i < story->len; i++) story_append_row(rows, story->pdata[i], table);
    if (height_of(rows, columns) > story->len) table.action = STORY_USUAL_COLUMNS.action;
    return table;
}

static GString *evidence_of(const char *diff, const GPtrArray *story, size_t columns) {
    GString *evidence = g_string_new(diff);
    if (!story) return evidence;
    StoryColumns table = table_within(story, columns);
    for (guint i = 0; i < story->len; i++) append_row(evidence, story->pdata[i], table, columns);
    return evidence;
}

static void append_set_apart(GString *out, const GString *evidence) {
    if (evidence->len) g_string_append_printf(out, "\n%s\n", evidence->str);
}

static void append_hint(GString *out, const Check *check) {
    if (check->hint) append_said(out, NULL, "Hint: {hint}\n", PLACE(hint, check->hint));
}

typedef struct {
    bool with_story, colour;
    Screen room;
} FailureLayout;

/* An error's message already quotes its line, so a story of the error alone adds nothing. */
static bool is_worth_telling(const GPtrArray *story) {
    if (!story || story->len == 0) return false;
    const Step *first = story->pdata[0];
    return first->kind != STEP_ERROR;
}

/* Where room is short, the blank lines go first, and then the middle of the evidence. */
static void append_failure(GString *out, const Verdict *verdict, const Result *result,
                           FailureLayout layout) {
    const Lab *lab = verdict->target->lab;
    size_t columns = layout.room.columns;
    guint steps = layout.with_story && is_worth_telling(result->story) ? result->story->len : 0;
    g_autoptr(GString) evidence = evidence_of(result->diff, steps ? result->story : NULL, columns);
    g_autoptr(GString) above = g_string_new(NULL);
    g_autoptr(GString) below = g_string_new(NULL);
    append_heading(above, lab, result->check, layout.colour);
    size_t heading_length = above->len;
    if (lab->kind->is_explored && steps > 1)
        append_said(above, layout.colour ? DIM : NULL,
                    "    (schedule {number} of {all}, shrunk to {steps} steps)",
                    PLACE(number, result->schedule), PLACE(all, verdict->schedules),
                    PLACE(steps, steps));
    if (height_of(above, columns) > 1) g_string_truncate(above, heading_length);
    append_said(above, NULL, "\n{message}\n", PLACE(message, result->message));
    append_hint(below, result->check);
    g_autofree char *command = target_command(verdict->target, "view", result->token);
    append_said(below, NULL, "Watch it: {command}\n", PLACE(command, command));

    enum { BLANK_LINES = 3 };
    size_t taken = height_of(above, columns) + height_of(below, columns);
    bool is_roomy = taken + height_of(evidence, columns) + BLANK_LINES <= layout.room.lines;
    g_string_append(out, above->str);
    if (is_roomy)
        append_set_apart(out, evidence);
    else
        append_at_most(
            out, evidence,
            (Screen){columns, MAX(layout.room.lines, taken + LEAST_EVIDENCE_LINES) - taken});
    g_string_append_printf(out, "%s%s", below->str, is_roomy ? "\n" : "");
}

/* Points are shown only where they follow from the mark: "ok" is never beside "0/2". */
static void append_check(GString *out, const Verdict *verdict, const Result *result, bool colour) {
    g_string_append(out, "  ");
    if (!result->judged)
        append_said(out, colour ? DIM : NULL, "--  ");
    else if (result->passed)
        append_said(out, colour ? GREEN : NULL, "ok  ");
    else
        append_said(out, colour ? RED : NULL, "FAIL");
    size_t start = g_string_append(out, "  ")->len;
    text_append_safe(out, str_of(result->check->title));
    size_t columns = text_columns((Str){out->str + start, out->len - start});
    if (result->check->points && result->judged && !verdict->withheld && !verdict->is_unscored)
        g_string_append_printf(out, "%*s  %d/%d", TITLE_COLUMNS - (int)MIN(columns, TITLE_COLUMNS),
                               "", result->points, result->check->points);
    g_string_append_c(out, '\n');
}

/* Every search begins with a scripted schedule, so one that went further has several. */
static const char *coverage_sentence(const Verdict *verdict) {
    enum { ENDS = 1, SINGLES = 2, DRAWN = 4 };
    static const char *const sentences[] = {
        [ENDS] = SENTENCE("{schedules} schedules, {commands} commands: {scripted} scripted, {ends} "
                          "at the end of a range."),
        [SINGLES] = SENTENCE("{schedules} schedules, {commands} commands: {scripted} scripted, "
                             "{singles} of the {all} placements of one fault."),
        [DRAWN] = SENTENCE(
            "{schedules} schedules, {commands} commands: {scripted} scripted, {drawn} drawn."),
        [ENDS | SINGLES] =
            SENTENCE("{schedules} schedules, {commands} commands: {scripted} scripted, {ends} at "
                     "the end of a range, {singles} of the {all} placements of one fault."),
        [ENDS | DRAWN] = SENTENCE("{schedules} schedules, {commands} commands: {scripted} "
                                  "scripted, {ends} at the end of a range, {drawn} drawn."),
        [SINGLES | DRAWN] =
            SENTENCE("{schedules} schedules, {commands} commands: {scripted} scripted, {singles} "
                     "of the {all} placements of one fault, {drawn} drawn."),
        [ENDS | SINGLES | DRAWN] = SENTENCE(
            "{schedules} schedules, {commands} commands: {scripted} scripted, {ends} at the end of "
            "a range, {singles} of the {all} placements of one fault, {drawn} drawn."),
    };
    const size_t *by_way = verdict->by_way;
    int ways = (by_way[WAY_END] ? ENDS : 0) | (by_way[WAY_SINGLE] ? SINGLES : 0) |
               (by_way[WAY_DRAWN] ? DRAWN : 0);
    if (ways) return sentences[ways];
    if (verdict->schedules == 1)
        return say_for_count(verdict->commands, "{schedules} schedule, {commands} command.",
                             "{schedules} schedule, {commands} commands.");
    return say_for_count(verdict->commands, "{schedules} schedules, {commands} command.",
                         "{schedules} schedules, {commands} commands.");
}

void verdict_append_coverage(GString *out, const Verdict *verdict) {
    const size_t *by_way = verdict->by_way;
    say_to(out, coverage_sentence(verdict), PLACE(schedules, verdict->schedules),
           PLACE(commands, verdict->commands), PLACE(scripted, by_way[WAY_SCRIPTED]),
           PLACE(ends, by_way[WAY_END]), PLACE(singles, by_way[WAY_SINGLE]),
           PLACE(all, verdict->singles), PLACE(drawn, by_way[WAY_DRAWN]));
}

void verdict_append_why_no_points(GString *out, const Verdict *verdict) {
    bool is_cut_short = false, is_work_undone = false;
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = &g_array_index(verdict->results, Result, i);
        is_cut_short |= !result->judged;
        is_work_undone |= result->check->progress && result->judged && !result->passed;
    }
    const Result *runs = &g_array_index(verdict->results, Result, CHECK_RUNS);
    if (is_cut_short && runs->judged && !runs->passed)
        say_to(out, "  The checks marked -- come once it runs without an error.\n");
    else if (is_cut_short)
        say_to(out, "  The search ended early. The checks marked -- come once the others pass.\n");
    if (verdict->withheld == WITHHELD_NO_PROGRESS && is_work_undone)
        say_to(out, "  A check earns its points only once the work gets done.\n");
    else if (verdict->withheld == WITHHELD_AS_STARTER)
        say_to(out, "  Points begin once you pass a check that the starter fails.\n");
}

static void append_checks(GString *out, const Verdict *verdict, bool colour) {
    for (guint i = 0; i < verdict->results->len; i++)
        append_check(out, verdict, &g_array_index(verdict->results, Result, i), colour);
    verdict_append_why_no_points(out, verdict);
    g_string_append_c(out, '\n');
}

static void append_score(GString *out, const Verdict *verdict, bool colour) {
    if (verdict->passed)
        append_said(out, colour ? GREEN : NULL, "PASS");
    else
        append_said(out, colour ? RED : NULL, "FAIL");
    if (!verdict->max_score) {
        append_said(out, NULL, "  {file}\n", PLACE(file, verdict->target->source->name));
        return;
    }
    append_said(
        out, NULL,
        verdict->is_unscored
            ? SENTENCE("  {lab}: not scored. For the partial credit, add --schedules {count}.\n")
            : SENTENCE("  {lab}: {score} of {most} points\n"),
        PLACE(count, GUEST_SCHEDULES), PLACE(lab, verdict->target->lab->name),
        PLACE(score, verdict->score), PLACE(most, verdict->max_score));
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
    for (guint i = 0; i < verdict->results->len; i++) {
        if (results[i].passed || !results[i].judged) continue;
        bool is_new = results[i].story && !was_told(results, i);
        append_failure(out, verdict, &results[i],
                       (FailureLayout){is_new, colour, {.lines = SIZE_MAX}});
    }
    append_checks(out, verdict, colour);
    append_score(out, verdict, colour);
    g_autoptr(GString) coverage = g_string_new(NULL);
    verdict_append_coverage(coverage, verdict);
    append_said(out, colour ? DIM : NULL, "{coverage}", PLACE(coverage, coverage->str));
    g_string_append_c(out, '\n');
}

static size_t count_failures(const Verdict *verdict) {
    size_t count = 0;
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = &g_array_index(verdict->results, Result, i);
        count += result->judged && !result->passed;
    }
    return count;
}

static void append_way_to_the_rest(GString *out, size_t others, bool colour) {
    const char *sentence =
        others == 0 ? SENTENCE("Add --all to see every check.")
                    : say_for_count(others, "{count} more check fails. Add --all to see it.",
                                    "{count} more checks fail. Add --all to see them.");
    append_said(out, colour ? DIM : NULL, sentence, PLACE(count, others));
    g_string_append_c(out, '\n');
}

void verdict_append_fitted(GString *out, const Verdict *verdict, bool colour, Screen screen) {
    const Result *failure = telling_failure(verdict);
    if (!failure) {
        verdict_append_text(out, verdict, colour);
        return;
    }
    g_autoptr(GString) told = g_string_new(NULL);
    g_autoptr(GString) checks = g_string_new(NULL);
    g_autoptr(GString) ending = g_string_new(NULL);
    append_score(ending, verdict, colour);
    size_t score_length = ending->len, others = count_failures(verdict) - 1;
    append_way_to_the_rest(ending, others, colour);
    size_t lines = screen.lines ? screen.lines : USUAL_LINES;
    Screen room = {screen.columns, lines - MIN(lines, height_of(ending, screen.columns) + 1)};
    append_failure(told, verdict, failure, (FailureLayout){true, colour, room});
    append_checks(checks, verdict, colour);
    bool checks_fit = height_of(told, room.columns) + height_of(checks, room.columns) <= room.lines;
    if (checks_fit && others == 0) g_string_truncate(ending, score_length);
    g_string_append_printf(out, "%s%s%s", told->str, checks_fit ? checks->str : "", ending->str);
}

void verdict_append_failures(GString *out, const Lab *lab, const Run *run, bool colour) {
    for (guint i = 0; i < run->failures->len; i++) {
        const Failure *failure = &g_array_index(run->failures, Failure, i);
        const Check *check = lab->checks->pdata[failure->check];
        append_heading(g_string_append_c(out, '\n'), lab, check, colour);
        append_said(out, NULL, "\n{message}\n", PLACE(message, failure->message));
        g_autoptr(GPtrArray) story = failure->diff ? NULL : explain_failure(run, failure);
        g_autoptr(GString) evidence = evidence_of(failure->diff, story, 0);
        append_set_apart(out, evidence);
        append_hint(out, check);
    }
}
