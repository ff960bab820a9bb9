/* streamlab grade: a class's submissions in, a gradebook out. Whatever can be refused is refused
 * before the first answer is checked. */
#include <stdio.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/cli.h"
#include "grade/bundle.h"
#include "grade/fill.h"
#include "grade/isolate.h"
#include "grade/marks.h"
#include "report/gradebook.h"
#include "report/markup.h"

enum { MOST_JOBS = 256, BAR_COLUMNS = 40 };

static struct {
    char **labs;
    char *out, *seed, *schedules, *roster, *column, *student, *jobs;
} given;

static const GOptionEntry options[] = {
    {"lab", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.labs,
     "The labs to grade, or a folder of labs", "LAB..."},
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &given.out, "The folder for the grades and pages", "DIR"},
    {"seed", 0, 0, G_OPTION_ARG_STRING, &given.seed,
     "Explore other schedules than the students did (default 1)", "N"},
    {"schedules", 0, 0, G_OPTION_ARG_STRING, &given.schedules,
     "How many schedules to try on each answer", "N"},
    {"roster", 0, 0, G_OPTION_ARG_FILENAME, &given.roster,
     "Fill in a copy of this export from Canvas or Moodle", "CSV"},
    {"column", 0, 0, G_OPTION_ARG_FILENAME, &given.column,
     "Put the total in this column of the roster", "HEADING"},
    {"student", 0, 0, G_OPTION_ARG_FILENAME, &given.student,
     "SUBMISSIONS is the work of this one student", "NAME"},
    {"jobs", 0, 0, G_OPTION_ARG_STRING, &given.jobs,
     "How many answers to check at once (default: one a core)", "N"},
    {0},
};

/* A bar on a terminal; in a log, a line for each tenth. */
static void show_progress(size_t done, size_t count) {
    bool terminal = isatty(STDERR_FILENO);
    if (!terminal && (done == 0 || done * 10 / count == (done - 1) * 10 / count)) return;
    g_autofree char *bar = g_strnfill(done * BAR_COLUMNS / count, '#');
    fprintf(stderr, "%s[%-*s] %zu/%zu%s", terminal ? "\r" : "", BAR_COLUMNS, bar, done, count,
            terminal && done < count ? "" : "\n");
}

static void print_summary(const json_t *gradebook, const GString *notices) {
    g_autoptr(GString) text = g_string_new(NULL);
    size_t copies = 0, students = count_at(gradebook, "students");
    FOR_EACH_AT(student, gradebook, "students") FOR_EACH_AT(mark, student, "labs") {
        copies += *text_at(mark, "same_as") != '\0';
        if (*text_at(mark, "note"))
            g_string_append_printf(text, "%s: %s: %s: %s\n", text_at(student, "student"),
                                   text_at(mark, "lab"), text_at(mark, "state"),
                                   text_at(mark, "note"));
    }
    FOR_EACH_AT(stray, gradebook, "strays")
    g_string_append_printf(text, "Belongs to no student: %s\n", json_string_value(stray));
    FOR_EACH_AT(line, gradebook, "roster")
    g_string_append_printf(text, "%s\n", json_string_value(line));
    if (copies) g_string_append_printf(text, "Files that equal a shipped solution: %zu\n", copies);
    g_string_append_printf(text, "%sGraded %zu student%s with seed %lld.\n", notices->str, students,
                           students == 1 ? "" : "s", number_at(gradebook, "seed"));
    g_autofree char *report = g_build_filename(given.out, "index.html", NULL);
    g_autofree char *grades =
        g_build_filename(given.out, given.roster ? "roster-filled.csv" : "grades.csv", NULL);
    g_string_append_printf(text, "Report: %s\nGrades: %s\n", report, grades);
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, str_of_buffer(text));
    cli_print(safe);
}

static bool none_blank(const json_t *gradebook, GError **error) {
    FOR_EACH_AT(student, gradebook, "students") FOR_EACH_AT(mark, student, "labs") {
        if (mark_is(mark, "broken"))
            return status_fail(error, STATUS_BROKEN,
                               "%s\nThat is no student's fault, so grades were left blank.",
                               text_at(mark, "note"));
    }
    return true;
}

static Wanted *wanted_for(const GPtrArray *assignments) {
    Wanted *wanted = g_new(Wanted, assignments->len);
    for (guint i = 0; i < assignments->len; i++) {
        const Assignment *assignment = assignments->pdata[i];
        wanted[i] =
            (Wanted){assignment->name, assignment->lab ? lab_suffix(assignment->lab) : ".lua",
                     assignments->len == 1};
    }
    return wanted;
}

static bool grade_class(const char *path, const Grading *grading, GError **error) {
    size_t lab_count = grading->assignments->len;
    g_autofree Wanted *wanted = wanted_for(grading->assignments);
    g_autoptr(Roster) roster =
        given.roster ? roster_read(given.roster, wanted, lab_count, given.column, error) : NULL;
    if (given.roster && !roster) return false;
    g_autofree char *template = markup_load_template(error);
    Download download = {path, given.out, given.student, wanted, lab_count};
    g_autoptr(Class) class = template ? class_read(&download, error) : NULL;
    g_autoptr(Publication) publication = class ? publication_new(given.out, error) : NULL;
    json_auto_t *gradebook = publication ? marks_gather(class, grading, error) : NULL;
    if (!gradebook) return false;

    if (roster) json_object_set_new(gradebook, "roster", fill_roster(roster, class, gradebook));
    bundle_add(publication, template, gradebook, class, roster ? roster->sheet : NULL);
    g_autoptr(GString) notices = g_string_new(NULL);
    if (!publication_commit(publication, notices, error)) return false;
    print_summary(gradebook, notices);
    return none_blank(gradebook, error);
}

/* --out may lie inside the submissions or around them, but its own folders may not be theirs. */
static bool would_write_among(const char *submissions) {
    g_autofree char *students = g_build_filename(given.out, "students", NULL);
    g_autofree char *from = realpath(submissions, NULL);
    g_autofree char *to = realpath(given.out, NULL);
    g_autofree char *below = realpath(students, NULL);
    if (!from || !to) return false;
    return strcmp(from, to) == 0 ||
           (below && g_str_has_prefix(from, below) && strchr("/", from[strlen(below)]));
}

static bool read_options(Grading *grading, const char *path, GError **error) {
    if (!given.labs || !given.out || !*given.out)
        return status_fail(error, STATUS_USAGE,
                           "Say which labs to grade and where the grades go, as in:\n"
                           "  streamlab grade submissions.zip --lab 12 13 --out grades");
    if (given.column && !given.roster)
        return status_fail(error, STATUS_USAGE, "--column names a column of --roster: give both.");
    if (would_write_among(path))
        return status_fail(error, STATUS_USAGE,
                           "%s holds the submissions. Give --out a folder of its own.", given.out);
    uint64_t schedules = 0, jobs = MIN(parallel_cores(), MOST_JOBS);
    bool valid =
        cli_number("--seed", given.seed, 0, INT64_MAX, &grading->seed, error) &&
        cli_number("--schedules", given.schedules, 1, LIMIT_SCHEDULES, &schedules, error) &&
        cli_number("--jobs", given.jobs, 1, MOST_JOBS, &jobs, error);
    grading->schedules = schedules;
    grading->at_once = jobs;
    return valid;
}

static Status run(char **arguments, GError **error) {
    Grading grading = {.seed = 1, .progress = show_progress};
    if (!read_options(&grading, arguments[0], error)) return STATUS_USAGE;

    /* In "--lab 12 13", the 13 arrives as an argument. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)given.labs);
    g_strv_builder_addv(builder, (const char **)arguments + 1);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autoptr(GPtrArray) assignments = assignments_open(names, error);
    grading.assignments = assignments;
    return assignments && grade_class(arguments[0], &grading, error) ? STATUS_OK : STATUS_USAGE;
}

const Verb verb_grade = {
    .name = "grade",
    .arguments = "SUBMISSIONS --lab LAB... --out DIR",
    .summary = "Grade a class\n"
               "SUBMISSIONS is a folder or a zip: a folder for each student, or a bulk download\n"
               "from Canvas or Moodle.",
    .options = options,
    .least = 1,
    .most = -1,
    .run = run,
};
