/* A student's marks as JUnit XML: a suite for each lab, a case for each check. Times are 0, since
 * the same work must give the same bytes. */
#include "report/gradebook.h"
#include "report/markup.h"

typedef struct {
    size_t tests, failures, errors, skipped;
} Counts;

static void count_mark(Counts *counts, const json_t *mark) {
    if (!mark_is(mark, "graded")) counts->tests++, counts->errors++;
    FOR_EACH_AT(check, mark, "checks") {
        counts->tests++;
        counts->failures += check_failed(check);
        counts->skipped += !flag_at(check, "judged");
    }
}

static void open_counted(GString *out, const char *element, const char *name, Counts counts) {
    markup_add(out,
               "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
               "time=\"0\">\n",
               element, name, counts.tests, counts.failures, counts.errors, counts.skipped);
}

static void append_failure(GString *out, const json_t *check) {
    g_autoptr(GString) text = g_string_new(text_at(check, "message"));
    if (*text_at(check, "diff")) g_string_append_printf(text, "\n\n%s", text_at(check, "diff"));
    if (count_at(check, "story")) check_append_story(g_string_append(text, "\n\n"), check);
    if (*text_at(check, "hint")) g_string_append_printf(text, "\nHint: %s", text_at(check, "hint"));
    if (*text_at(check, "watch"))
        g_string_append_printf(text, "\nWatch it: %s", text_at(check, "watch"));
    markup_add(out, "<failure message=\"%s\">%s</failure>", text_at(check, "message"), text->str);
}

static void open_case(GString *out, const json_t *mark, const char *name) {
    markup_add(out, "  <testcase classname=\"%s\" name=\"%s\" time=\"0\">", text_at(mark, "lab"),
               name);
}

static void append_suite(GString *out, const json_t *mark) {
    Counts counts = {0};
    count_mark(&counts, mark);
    open_counted(out, "testsuite", text_at(mark, "lab"), counts);
    if (!mark_is(mark, "graded")) {
        open_case(out, mark, "submission");
        markup_add(out, "<error type=\"%s\" message=\"%s\"/></testcase>\n", text_at(mark, "state"),
                   text_at(mark, "note"));
    }
    FOR_EACH_AT(check, mark, "checks") {
        open_case(out, mark, text_at(check, "name"));
        if (check_failed(check)) append_failure(out, check);
        if (!flag_at(check, "judged"))
            markup_add(out, "<skipped message=\"%s\"/>", text_at(check, "message"));
        markup_add(out, "</testcase>\n");
    }
    markup_add(out, "</testsuite>\n");
}

void junit_append(GString *out, const json_t *student) {
    Counts counts = {0};
    FOR_EACH_AT(mark, student, "labs") count_mark(&counts, mark);
    markup_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_counted(out, "testsuites", text_at(student, "student"), counts);
    FOR_EACH_AT(mark, student, "labs") append_suite(out, mark);
    markup_add(out, "</testsuites>\n");
}
