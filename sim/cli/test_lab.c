/* A lab against its own files: what should pass does, and what should fail does so for the reason
 * that it states. */
#include "base/diff.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/translation.h"
#include "cli/cli.h"
#include "cli/test.h"
#include "explore/verdict.h"
#include "lab/code.h"
#include "lab/load.h"
#include "workspace/solution.h"

/* Says, in the report, why the verdict is not the one that this file should get. */
typedef void Expectation(const Verdict *verdict, GString *report);

static void append_failures(const Verdict *verdict, GString *report) {
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = &g_array_index(verdict->results, Result, i);
        if (result->passed || !result->judged) continue;
        g_autofree char *line = g_strdup_printf("  %s: %s\n", result->check->name, result->message);
        text_append_safe(report, str_of(line));
        if (result->diff) g_string_append(report, result->diff);
    }
}

static void should_pass(const Verdict *verdict, GString *report) {
    if (verdict->passed) return;
    say_to(report, "A solution must pass, and this one fails:\n");
    append_failures(verdict, report);
}

static void should_fail(const Verdict *verdict, GString *report) {
    if (verdict->passed) say_to(report, "The starter must fail, and it passes.\n");
}

static void should_be_the_worksheet(const Verdict *verdict, GString *report) {
    const Source *starter = verdict->target->source;
    const char *language = translation_switch(NULL);
    g_autoptr(Source) worksheet = lab_starter(verdict->target->lab, 1, NULL);
    translation_switch(language);
    if (worksheet)
        diff_append(report, (Str){starter->text, starter->length},
                    (Str){worksheet->text, worksheet->length});
    if (report->len) say_to(report, "The starter (-) must be what 'streamlab start' writes (+).\n");
    should_fail(verdict, report);
}

static void should_score_nothing(const Verdict *verdict, GString *report) {
    if (verdict->passed || verdict->score)
        say_to(
            report,
            "It must fail with 0 points, and gets {score} of {most}. Is there a progress check?\n",
            PLACE(score, verdict->score), PLACE(most, verdict->max_score));
}

static void should_fail_as_named(const Verdict *verdict, GString *report) {
    Str first = source_line(verdict->target->source, 1);
    g_autofree char *comment = g_strndup(first.data, first.length);
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*(?:--|#|//)\\s*fails:\\s*([^\\s.,;:]+)", comment, 0, 0);
    if (g_strv_length(parts) < 2) {
        say_to(report, "A mistake starts with the comment 'fails: CHECK-NAME'.\n");
        return;
    }
    const char *complaint = SENTENCE("The lab has no check named '{check}'.");
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = &g_array_index(verdict->results, Result, i);
        if (strcmp(result->check->name, parts[1]) != 0) continue;
        if (result->judged && !result->passed) return;
        complaint = result->passed ? SENTENCE("It passes the check '{check}'.")
                                   : SENTENCE("The search ends before the check '{check}' fails.");
    }
    g_autofree char *told = say(complaint, PLACE(check, parts[1]));
    text_append_safe(report, str_of(told));
    if (!verdict->passed) say_to(text_append_space(report), "It fails:");
    g_string_append_c(report, '\n');
    append_failures(verdict, report);
}

/* A teacher who has only Lua answers needs no Python. */
static void note_untested(const Source *source, const GError *why) {
    g_autofree char *line = say("note  {file} was not tested. {cause}\n", PLACE(file, source->name),
                                PLACE(cause, why->message));
    g_autoptr(GString) out = g_string_new(NULL);
    text_append_safe(out, str_of(line));
    cli_print(out);
}

/* Takes the source. */
static void test_answer(Tally *tally, Lab *lab, Source *source, Expectation *expect) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Target) target = target_new(TARGET_LAB, lab, source);
    g_autoptr(Verdict) verdict = verdict_reach(target, tally->seed, 0, &error);
    if (verdict && target->guest && !verdict->passed) {
        /* The search ends at its first failure, which need not be the one that a mistake names. */
        expect(verdict, tally->report);
        if (tally->report->len && expect == should_fail_as_named) {
            verdict_free(verdict);
            verdict = verdict_reach(target, tally->seed, GUEST_SCHEDULES, &error);
        }
        g_string_truncate(tally->report, 0);
    }
    if (!verdict && target->guest && status_of(error) == STATUS_USAGE) {
        note_untested(source, error);
        return;
    }
    if (!verdict) {
        tally_add_error(tally, error, source->name);
        return;
    }
    for (guint i = 0; i < verdict->results->len; i++) {
        const Result *result = &g_array_index(verdict->results, Result, i);
        tally->can_fail[i] |= result->judged && !result->passed;
    }
    expect(verdict, tally->report);
    tally_add(tally, tally->report->len ? STATUS_WRONG : STATUS_OK, source->name);
}

static void test_file(Tally *tally, Lab *lab, const char *path, Expectation *expect) {
    g_autoptr(GError) error = NULL;
    Source *source = source_read(path, LIMIT_ANSWER_BYTES, &error);
    if (source)
        test_answer(tally, lab, source, expect);
    else
        tally_add_error(tally, error, path);
}

static void test_cheat(Tally *tally, Lab *lab, const char *sentence, Str text) {
    g_autofree char *name = say(sentence, PLACE(lab, lab->folder));
    test_answer(tally, lab, source_new(name, text, NULL), should_score_nothing);
}

static void test_cheats(Tally *tally, Lab *lab) {
    test_cheat(tally, lab, SENTENCE("{lab} (an empty file)"), STR(""));
    if (!lab->expected) return;
    g_autoptr(GString) script = g_string_new("print(");
    text_append_quoted(script, text_trim((Str){lab->expected->text, lab->expected->length}));
    g_string_append(script, ")\n");
    test_cheat(tally, lab, SENTENCE("{lab} (printing expected.txt)"), str_of_buffer(script));
}

/* A check that misspells its effect, say, passes every answer. */
static void note_unproven_checks(const Tally *tally, const Lab *lab) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = CHECK_RUNS + 1; i < lab->checks->len; i++) {
        if (tally->can_fail[i]) continue;
        g_autofree char *line =
            say("note  {lab}: no answer fails the check '{check}'. Add one to mistakes/, to show "
                "that it can.\n",
                PLACE(lab, lab->folder), PLACE(check, ((Check *)lab->checks->pdata[i])->name));
        text_append_safe(out, str_of(line));
    }
    cli_print(out);
}

static void test_solution_page(Tally *tally, const Lab *lab, const char *language) {
    g_autofree char *name = translation_page_name(SOLUTION_FILE, language);
    if (!file_is_in(lab->folder, name)) return;
    g_autofree char *path = g_build_filename(lab->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    const char *readers = translation_switch(language);
    g_autofree char *page = solution_page(lab, lab_suffix(lab), &error);
    translation_switch(readers);
    if (page)
        test_page(tally, path);
    else
        tally_add_error(tally, error, path);
}

static void test_pages_in(Tally *tally, const Lab *lab, const char *language) {
    g_autofree char *name = translation_page_name("README.md", language);
    g_autofree char *handout = g_build_filename(lab->folder, name, NULL);
    if (!language || file_is_in(lab->folder, name)) {
        test_page(tally, handout);
        test_figures(tally, lab, language);
    }
    test_solution_page(tally, lab, language);
}

void test_lab(Tally *tally, const char *folder) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Lab) lab = lab_load(folder, &error);
    if (!lab) {
        tally_add_error(tally, error, folder);
        return;
    }
    g_autofree char *starter = lab_starter_path(lab);
    g_auto(GStrv) solutions = lab_files(lab, "solutions");
    g_auto(GStrv) mistakes = lab_files(lab, "mistakes");
    tally->can_fail = g_new0(bool, lab->checks->len);
    test_pages_in(tally, lab, NULL);
    for (const char *const *language = translation_languages(); *language; language++)
        test_pages_in(tally, lab, *language);
    test_file(tally, lab, starter,
              lab->kind->write_worksheet ? should_be_the_worksheet : should_fail);
    for (const char *const *suffix = lab->kind->suffixes + 1; *suffix; suffix++) {
        g_autofree char *other = lab_starter_path_in(lab, *suffix);
        if (file_name_is_taken(other)) test_file(tally, lab, other, should_fail);
    }
    for (char **path = solutions; *path; path++) test_file(tally, lab, *path, should_pass);
    for (char **path = mistakes; *path; path++) test_file(tally, lab, *path, should_fail_as_named);
    test_cheats(tally, lab);
    if (!lab->is_packed) note_unproven_checks(tally, lab);
    g_clear_pointer(&tally->can_fail, g_free);
    if (solutions[0] || lab->is_packed) return;
    say_to(tally->report, "It has no solutions/, so nothing shows that it can be passed.\n");
    tally_add(tally, STATUS_WRONG, folder);
}
