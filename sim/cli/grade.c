/* streamlab grade: a class's submissions in, a gradebook out. Whatever can be refused is refused
 * before the first answer is checked. */
#include <stdio.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/os.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/translation.h"
#include "cli/cli.h"
#include "grade/bundle.h"
#include "grade/fill.h"
#include "grade/report_files.h"
#include "grade/update.h"
#include "report/grade_files.h"
#include "report/markup.h"

enum { MOST_JOBS = 256, BAR_COLUMNS = 40 };

static struct {
    char **labs, **columns;
    char *out, *seed, *schedules, *roster, *teams, *out_of, *encoding, *student, *jobs;
    gboolean replace;
} given;

static const GOptionEntry options[] = {
    {"lab", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.labs,
     SENTENCE("The labs to grade, or a folder of labs"), "LAB..."},
    {"out", 0, 0, G_OPTION_ARG_FILENAME, &given.out,
     SENTENCE("The folder for the grades and pages"), "DIR"},
    {"seed", 0, 0, G_OPTION_ARG_STRING, &given.seed,
     SENTENCE("Explore other schedules than the students did (default 1)"), "N"},
    {"schedules", 0, 0, G_OPTION_ARG_STRING, &given.schedules,
     SENTENCE("How many schedules to try on each answer"), "N"},
    {"roster", 0, 0, G_OPTION_ARG_FILENAME, &given.roster,
     SENTENCE("Fill in a copy of this class list, or export from Canvas or Moodle"), "CSV"},
    {"column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.columns,
     SENTENCE("The roster's column for the total; or, repeated, for each lab"), "HEADING"},
    {"out-of", 0, 0, G_OPTION_ARG_STRING, &given.out_of,
     SENTENCE("What that column is out of, if the roster does not say"), "POINTS"},
    {"replace", 0, 0, G_OPTION_ARG_NONE, &given.replace,
     SENTENCE("Replace the numbers that the roster has for these students"), NULL},
    {"teams", 0, 0, G_OPTION_ARG_FILENAME, &given.teams,
     SENTENCE("Who is in which team, so that each member gets its grade"), "CSV"},
    {"encoding", 0, 0, G_OPTION_ARG_STRING, &given.encoding,
     SENTENCE("The encoding of whatever is not UTF-8, such as GBK"), "NAME"},
    {"student", 0, 0, G_OPTION_ARG_FILENAME, &given.student,
     SENTENCE("SUBMISSIONS is the work of this one student"), "NAME"},
    {"jobs", 0, 0, G_OPTION_ARG_STRING, &given.jobs,
     SENTENCE("How many answers to check at once (default: one a core)"), "N"},
    {0},
};

/* A bar on a terminal; in a log, a line for each tenth. */
static void show_progress(size_t done, size_t count) {
    bool terminal = os_errors_are_terminal();
    if (!terminal && (done == 0 || done * 10 / count == (done - 1) * 10 / count)) return;
    g_autofree char *bar = g_strnfill(done * BAR_COLUMNS / count, '#');
    fprintf(stderr, "%s[%-*s] %zu/%zu%s", terminal ? "\r" : "", BAR_COLUMNS, bar, done, count,
            terminal && done < count ? "" : "\n");
}

static void append_notes(GString *text, const Gradebook *book, bool blank) {
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++) {
            const Grade *grade = grade_at(student_at(book, i), lab);
            if (grade->note && (grade->score == SCORE_BLANK) == blank)
                say_to(text, "{student}: {lab}: {state}: {note}\n",
                       PLACE(student, student_at(book, i)->label), PLACE(lab, grade->lab->name),
                       PLACE(state, translation_of(grade_state_names[grade->state])),
                       PLACE(note, grade->note));
        }
}

/* What matters most comes last, since that is what a terminal still shows. */
static void print_summary(const Gradebook *book, bool with_roster, const GString *kept_files) {
    g_autoptr(GString) text = g_string_new(NULL);
    size_t copies = 0;
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++)
            copies += grade_at(student_at(book, i), lab)->same_as != NULL;
    append_notes(text, book, false);
    if (copies)
        say_to(text, "Files that equal a shipped solution: {count}\n", PLACE(count, copies));
    append_notes(text, book, true);
    for (guint i = 0; i < book->notices->len; i++)
        g_string_append_printf(text, "%s\n", g_array_index(book->notices, Notice, i).text);
    g_autofree char *advice = class_page_advice(book);
    if (advice) g_string_append_printf(text, "%s\n", advice);
    g_autofree char *report = g_build_filename(given.out, REPORT_PAGE, NULL);
    g_autofree char *grades =
        g_build_filename(given.out, with_roster ? REPORT_ROSTER : REPORT_GRADES, NULL);
    say_to(g_string_append(text, kept_files->str),
           say_for_count(book->students->len, "Graded {count} student with seed {seed}.\n",
                         "Graded {count} students with seed {seed}.\n"),
           PLACE(count, book->students->len), PLACE(seed, book->seed));
    say_to(text, "Report: {report}\nGrades: {grades}\n", PLACE(report, report),
           PLACE(grades, grades));
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, str_of_buffer(text));
    cli_print(safe);
}

static bool none_broken(const Gradebook *book, GError **error) {
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++) {
            const Grade *grade = grade_at(student_at(book, i), lab);
            if (grade->state == GRADE_BROKEN)
                return fail_with(error, STATUS_BROKEN,
                                 "{cause}\nThat is no student's fault, so grades were left blank.",
                                 PLACE(cause, grade->note ? grade->note : ""));
        }
    return true;
}

static bool read_roster_files(RosterOptions *roster, GError **error) {
    *roster = (RosterOptions){.name = g_strdup(given.roster),
                              .teams_name = g_strdup(given.teams),
                              .columns = g_strdupv(given.columns),
                              .encoding = g_strdup(given.encoding),
                              .out_of = g_strdup(given.out_of)};
    if (given.roster && !(roster->bytes = file_read(given.roster, LIMIT_ROSTER_BYTES, error)))
        return false;
    return !given.teams || (roster->teams = file_read(given.teams, LIMIT_ROSTER_BYTES, error));
}

/* Everything that is read before the first answer is checked. */
typedef struct {
    char *template;
    Publication *publication;
    Update *update;
    RosterOptions options;
    Class *class;
    Gradebook *book;
    Roster *roster; /* NULL without one, as is the matcher */
    Matcher *matcher;
} Inputs;

static void inputs_clear(Inputs *in) {
    matcher_free(in->matcher);
    roster_free(in->roster);
    gradebook_free(in->book);
    class_free(in->class);
    roster_options_clear(&in->options);
    update_free(in->update);
    publication_free(in->publication);
    g_free(in->template);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inputs, inputs_clear)

static bool read_inputs(Inputs *in, const char *path, Grading *grading, GError **error) {
    /* A folder that does not exist yet is made last, so that a refusal leaves nothing behind. */
    bool exists = g_file_test(given.out, G_FILE_TEST_EXISTS);
    if (!read_roster_files(&in->options, error) || !(in->template = markup_load_template(error)) ||
        (exists && !(in->publication = publication_new(given.out, error))) ||
        !(in->update = update_open(in->publication, given.out, error)))
        return false;
    update_recall_roster(in->update, &in->options);
    if (!in->options.bytes && (given.columns || given.teams || given.out_of || given.replace))
        return fail_with(error, STATUS_USAGE,
                         "--column, --out-of, --replace and --teams say how to fill in a roster: "
                         "give --roster too.");
    Download download = {path, given.out, given.student, in->options.encoding};
    if (!(in->class = class_read(&download, grading->assignments, error)) ||
        !(in->book = update_begin(in->update, in->class, grading, given.seed != NULL, error)))
        return false;
    if (in->options.bytes && (!(in->roster = roster_read(&in->options, in->book, error)) ||
                              !(in->matcher = matcher_new(in->roster, error))))
        return false;
    return exists || (in->publication = publication_new(given.out, error));
}

/* It names no path, so that the report is the same wherever it is written. */
static char *regrade_command(const Gradebook *book) {
    const char *lab = book->labs->len == 1 ? ((GradedLab *)book->labs->pdata[0])->name : "LAB";
    return say("streamlab grade FILE --student NAME --lab {lab} --out THE-SAME-FOLDER",
               PLACE(lab, lab));
}

static void tell_of_packed_labs(Gradebook *book, const GPtrArray *graded) {
    for (guint i = 0; i < graded->len; i++) {
        const Assignment *assignment = graded->pdata[i];
        if (assignment->lab && assignment->lab->is_packed)
            gradebook_tell(book, NOTICE_CAUTION,
                           "{lab} was graded with the students' edition, which lacks any hidden "
                           "schedules. For real grades, give --lab the teacher's own folder.",
                           PLACE(lab, assignment->name));
    }
}

static bool grade_class(const char *path, Grading *grading, GError **error) {
    g_auto(Inputs) in = {0};
    if (!read_inputs(&in, path, grading, error) || !marks_gather(in.book, in.class, grading, error))
        return false;
    for (guint i = 0; i < in.book->students->len; i++)
        student_at(in.book, i)->replaces = given.replace;
    update_merge(in.update, in.book);
    in.book->regrade = regrade_command(in.book);
    tell_of_packed_labs(in.book, grading->assignments->graded);

    g_autoptr(GString) text = g_string_new(NULL);
    if (in.roster && !given.roster)
        gradebook_tell(in.book, NOTICE_DONE, "Used the earlier report's copy of {roster}.",
                       PLACE(roster, in.options.name));
    if (in.roster) {
        fill_roster(in.roster, in.matcher, in.book);
        roster_append(text, in.roster);
        publication_add(in.publication, REPORT_ROSTER, str_of_buffer(text));
    }
    update_append_settings(g_string_truncate(text, 0), in.book, grading, &in.options);
    publication_add(in.publication, REPORT_SETTINGS, str_of_buffer(text));
    bundle_add(in.publication, in.template, in.book);
    g_autoptr(GString) kept_files = g_string_new(NULL);
    if (!publication_commit(in.publication, kept_files, error)) return false;
    print_summary(in.book, in.roster != NULL, kept_files);
    return none_broken(in.book, error);
}

/* Whether `path` is `folder` or lies in it. False if either does not exist. */
static bool is_within(const char *path, const char *folder) {
    g_autofree char *inner = os_real_path(path);
    g_autofree char *outer = os_real_path(folder);
    return inner && outer && g_str_has_prefix(inner, outer) && strchr("/", inner[strlen(outer)]);
}

/* --out may lie around the submissions, or be a folder of its own among them. It may not be theirs.
 */
static bool would_write_among(const char *submissions) {
    g_autofree char *students = g_build_filename(given.out, REPORT_STUDENTS, NULL);
    g_autofree char *similarity = g_build_filename(given.out, REPORT_SIMILARITY, NULL);
    if (g_file_test(submissions, G_FILE_TEST_IS_DIR) &&
        (is_within(submissions, students) || is_within(submissions, similarity)))
        return true;
    if (!is_within(given.out, submissions)) return false;
    g_auto(GStrv) paths = file_list(given.out);
    g_autofree char *manifest = g_build_filename(given.out, REPORT_MANIFEST, NULL);
    for (char **path = paths; *path; path++)
        if (g_file_test(*path, G_FILE_TEST_EXISTS) &&
            (!file_name_is_taken(manifest) || report_is_beside_answer(strrchr(*path, '/') + 1)))
            return true;
    return is_within(submissions, given.out);
}

static bool read_options(Grading *grading, const char *path, GError **error) {
    if (!given.labs || !given.out || !*given.out)
        return fail_with(error, STATUS_USAGE,
                         "Say which labs to grade and where the grades go, as in:\n"
                         "  streamlab grade submissions.zip --lab 12 13 --out grades");
    if (would_write_among(path))
        return fail_with(error, STATUS_USAGE,
                         "{folder} holds submissions. Give --out a folder of its own.",
                         PLACE(folder, given.out));
    g_autofree char *comma =
        given.encoding ? g_convert(",", -1, "UTF-8", given.encoding, NULL, NULL, NULL) : NULL;
    if (given.encoding && g_strcmp0(comma, ",") != 0)
        return fail_with(
            error, STATUS_USAGE,
            "--encoding cannot be '{name}'. It takes a name such as GBK, BIG5, CP932 or "
            "CP1252. UTF-16 is known by its mark.",
            PLACE(name, given.encoding));
    double most;
    if (given.out_of && (!roster_number(given.out_of, &most) || most <= 0))
        return fail_with(error, STATUS_USAGE, "--out-of takes a number above 0, not '{text}'.",
                         PLACE(text, given.out_of));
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
    g_autoptr(Assignments) assignments = assignments_open(names, error);
    grading.assignments = assignments;
    return assignments && grade_class(arguments[0], &grading, error) ? STATUS_OK : STATUS_USAGE;
}

const Verb verb_grade = {
    .name = "grade",
    .arguments = "SUBMISSIONS --lab LAB... --out DIR",
    .summary =
        SENTENCE("Grade a class\n"
                 "SUBMISSIONS is a folder or a zip: a folder for each student, or a bulk download\n"
                 "from Canvas or Moodle."),
    .options = options,
    .least = 1,
    .most = -1,
    .run = run,
};
