/* streamlab test: finds what the arguments stand for, and tests each against what it promises. */
#include "cli/test.h"

#include <stdio.h>

#include "base/diff.h"
#include "base/file.h"
#include "base/kit.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/cli.h"
#include "lab/catalog.h"
#include "lab/run.h"
#include "lab/target.h"

static char *seed_option;

void tally_add(Tally *tally, Status status, const char *name) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autofree char *mark = status == STATUS_OK ? say("ok    ") : say("FAIL  ");
    cli_append_mark(out, status == STATUS_OK, mark);
    text_append_safe(out, str_of(name));
    g_string_append_printf(out, "\n%s%s", tally->report->str, tally->report->len ? "\n" : "");
    cli_print(out);
    fflush(stdout);
    g_string_truncate(tally->report, 0);
    *(status == STATUS_OK ? &tally->passed : &tally->failed) += 1;
    tally->worst = MAX(tally->worst, status);
}

void tally_add_error(Tally *tally, const GError *error, const char *name) {
    tally_add(tally, status_of(error), name);
    cli_report(error);
}

static char *expected_path(const char *script) {
    return g_strdup_printf("%.*s.expected", (int)(strlen(script) - strlen(".lua")), script);
}

static void collect(void *printed, Str text) {
    buffer_add(printed, text.data, text.length);
}

static void test_script(Tally *tally, const char *path) {
    g_autoptr(GError) error = NULL;
    g_autofree char *beside = expected_path(path);
    g_autoptr(Target) target = target_open(path, NULL, &error);
    g_autoptr(Source) expected =
        target ? source_read(beside, LIMIT_TRANSCRIPT_BYTES, &error) : NULL;
    if (!expected) {
        tally_add_error(tally, error, path);
        return;
    }
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(Schedule) schedule = schedule_new(tally->seed);
    g_autoptr(Run) run =
        run_play(target, schedule, &(RunOptions){.output = collect, .output_context = printed});
    diff_append(tally->report, (Str){expected->text, expected->length}, str_of_buffer(printed));
    if (tally->report->len) {
        g_autofree char *key =
            say("(- is in {file}, + is what the script printed)\n", PLACE(file, beside));
        text_append_safe(tally->report, str_of(key));
    }
    if (run->error)
        tally_add_error(tally, run->error, path);
    else
        tally_add(tally, tally->report->len ? STATUS_WRONG : STATUS_OK, path);
}

/* In a folder, only what plainly is a test counts. Links to folders are left, as they can loop. */
static void test_folder(Tally *tally, const char *folder) {
    if (lab_is_at(folder)) {
        test_lab(tally, folder);
        return;
    }
    g_auto(GStrv) paths = file_list(folder);
    for (char **path = paths; *path; path++) {
        g_autofree char *beside = file_has_suffix(*path, ".lua") ? expected_path(*path) : NULL;
        if (g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(*path, G_FILE_TEST_IS_SYMLINK) || lab_is_at(*path))
                test_folder(tally, *path);
        } else if (file_has_suffix(*path, ".redis")) {
            test_transcript(tally, *path);
        } else if (file_has_suffix(*path, ".md")) {
            test_page(tally, *path);
        } else if (beside && g_file_test(beside, G_FILE_TEST_EXISTS)) {
            test_script(tally, *path);
        }
    }
}

static void test_argument(Tally *tally, const char *argument) {
    g_autoptr(GError) error = NULL;
    size_t before = tally->passed + tally->failed;
    g_autofree char *demo = demo_find(argument);
    if (demo) argument = demo;
    bool exists = g_file_test(argument, G_FILE_TEST_EXISTS);
    if (g_file_test(argument, G_FILE_TEST_IS_DIR)) {
        test_folder(tally, argument);
    } else if (file_has_suffix(argument, ".lua")) {
        test_script(tally, argument);
    } else if (file_has_suffix(argument, ".md")) {
        test_page(tally, argument);
    } else if (exists || file_has_suffix(argument, ".redis") || !strcmp(argument, "-")) {
        test_transcript(tally, argument);
    } else {
        g_autofree char *folder = lab_find(argument, &error);
        if (folder) test_lab(tally, folder);
    }
    if (!error && tally->passed + tally->failed == before)
        fail_with(&error, STATUS_USAGE,
                  "{name}: nothing to test: no .redis file, NAME.lua beside NAME.expected, "
                  "```redis block or lab.",
                  PLACE(name, argument));
    if (error) tally_add_error(tally, error, argument);
}

static Status run_test(char **arguments, GError **error) {
    g_autoptr(GString) report = g_string_new(NULL);
    Tally tally = {.seed = 1, .report = report};
    if (!cli_number("--seed", seed_option, 0, UINT64_MAX, &tally.seed, error)) return STATUS_USAGE;
    g_autofree char *course = kit_path("labs");
    if (!arguments[0]) test_argument(&tally, course);
    for (; *arguments; arguments++) test_argument(&tally, *arguments);
    cli_tell(stdout, "{passed} passed, {failed} failed", PLACE(passed, tally.passed),
             PLACE(failed, tally.failed));
    return tally.worst;
}

const Verb verb_test = {
    .name = "test",
    .arguments = "[FILE | LAB]...",
    .summary = SENTENCE(
        "Test transcripts, scripts and labs against what they record\n"
        "A transcript, or a ```redis block of a .md page, is held to its replies; NAME.lua to\n"
        "NAME.expected; a lab to its own starter, solutions and mistakes; a folder to all\n"
        "of those in it. With no argument, the built-in course and demos are tested."),
    .options = (const GOptionEntry[]){{"seed", 0, 0, G_OPTION_ARG_STRING, &seed_option,
                                       SENTENCE("The seed for scripts and labs (default 1)"), "N"},
                                      {0}},
    .most = -1,
    .run = run_test,
};
