/* A student's marks as JUnit XML: a suite for each lab, a case for each check. Times are 0, since
 * the same work must give the same bytes. */
#include "report/grade_files.h"
#include "report/markup.h"

typedef struct {
    size_t tests, failures, errors, skipped;
} TestCounts;

static void count_cases(TestCounts *counts, const Grade *grade) {
    if (grade->state != GRADE_CHECKED) counts->tests++, counts->errors++;
    for (guint i = 0; i < grade->checks->len; i++) {
        counts->tests++;
        counts->failures += check_failed(check_at(grade, i));
        counts->skipped += !check_at(grade, i)->judged;
    }
}

/* Leaves the tag open: Jenkins's schema allows "skipped" on a suite, but not on all of them. */
static void start_counted(GString *out, const char *element, const char *name, TestCounts counts) {
    markup_add(out, "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"0\"",
               element, name, counts.tests, counts.failures, counts.errors);
}

static void append_failure(GString *out, const GradedCheck *check) {
    g_autoptr(GString) text = g_string_new(check->message);
    if (*check->diff) g_string_append_printf(text, "\n\n%s", check->diff);
    if (*check->story) g_string_append_printf(text, "\n\n%s", check->story);
    if (*check->hint) say_to(text, "\nHint: {hint}", PLACE(hint, check->hint));
    if (*check->watch) say_to(text, "\nWatch it: {command}", PLACE(command, check->watch));
    markup_add(out, "<failure message=\"%s\">%s</failure>", check->message, text->str);
}

static void open_case(GString *out, const Grade *grade, const char *name) {
    markup_add(out, "  <testcase classname=\"%s\" name=\"%s\" time=\"0\">", grade->lab->name, name);
}

static void append_suite(GString *out, const Grade *grade) {
    TestCounts counts = {0};
    count_cases(&counts, grade);
    start_counted(out, "testsuite", grade->lab->name, counts);
    markup_add(out, " skipped=\"%zu\">\n", counts.skipped);
    if (grade->state != GRADE_CHECKED) {
        open_case(out, grade, "submission");
        markup_add(out, "<error type=\"%s\" message=\"%s\"/></testcase>\n",
                   grade_state_names[grade->state], grade->note ? grade->note : "");
    }
    for (guint i = 0; i < grade->checks->len; i++) {
        const GradedCheck *check = check_at(grade, i);
        open_case(out, grade, check->name);
        if (check_failed(check)) append_failure(out, check);
        if (!check->judged) markup_add(out, "<skipped message=\"%s\"/>", check->message);
        markup_add(out, "</testcase>\n");
    }
    markup_add(out, "</testsuite>\n");
}

void junit_append(GString *out, const Student *student) {
    TestCounts counts = {0};
    for (guint lab = 0; lab < student->grades->len; lab++)
        count_cases(&counts, grade_at(student, lab));
    markup_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    start_counted(out, "testsuites", student->label, counts);
    markup_add(out, ">\n");
    for (guint lab = 0; lab < student->grades->len; lab++)
        append_suite(out, grade_at(student, lab));
    markup_add(out, "</testsuites>\n");
}
