/* The teacher's page: how the class did, what to teach again, and what to look at before the grades
 * go out. It holds no script, so it reads the same from a mail or an archive. */
#include "report/gradebook.h"
#include "report/markup.h"

enum { BARS = 11, MOST_FAILURES = 10 };

/* To the student's page, and there to the lab, if any. */
static void open_link(GString *out, const json_t *student, const char *lab) {
    g_autofree char *folder = g_uri_escape_string(text_at(student, "folder"), NULL, FALSE);
    g_autofree char *anchor = g_uri_escape_string(lab, NULL, FALSE);
    markup_add(out, "<a href=\"students/%s/feedback.html%s%s\">", folder, *lab ? "#" : "", anchor);
}

static void append_link(GString *out, const json_t *student, const char *lab) {
    open_link(out, student, lab);
    markup_add(out, "%s</a>", text_at(student, "student"));
}

static gint compare_totals(gconstpointer a, gconstpointer b) {
    long long x = *(const long long *)a, y = *(const long long *)b;
    return (x > y) - (x < y);
}

static void append_figures(GString *out, const json_t *gradebook, const GArray *totals) {
    const long long *sorted = &g_array_index(totals, long long, 0);
    long long sum = 0, most = number_at(gradebook, "max_total");
    guint count = totals->len, full = 0;
    for (guint i = 0; i < count; i++) sum += sorted[i], full += sorted[i] == most;
    long long middle_two = sorted[(count - 1) / 2] + sorted[count / 2];
    markup_add(out,
               "<dl class=\"figures\"><div><dt>Students</dt><dd>%zu</dd></div>"
               "<div><dt>Mean</dt><dd>%.1f <small>/ %lld</small></dd></div>"
               "<div><dt>Median</dt><dd>%g <small>/ %lld</small></dd></div>"
               "<div><dt>Full marks</dt><dd>%u</dd></div></dl>\n",
               count_at(gradebook, "students"), (double)sum / count, most, (double)middle_two / 2,
               most, full);
}

static void append_histogram(GString *out, const GArray *totals, long long most) {
    guint bars[BARS] = {0}, tallest = 1;
    for (guint i = 0; i < totals->len; i++) {
        long long tenths = g_array_index(totals, long long, i) * 10 / MAX(most, 1);
        guint height = ++bars[CLAMP(tenths, 0, BARS - 1)];
        tallest = MAX(tallest, height);
    }
    markup_add(out,
               "<section><h2>Score distribution <small>students by percent of the total</small>"
               "</h2><ol class=\"histogram\">\n");
    for (int i = 0; i < BARS; i++) {
        markup_add(out, "<li><b class=\"%s\">%u</b><i style=\"--share:%.3f\"></i><span>%d",
                   bars[i] ? "some" : "quiet", bars[i], (double)bars[i] / tallest, i * 10);
        if (i < BARS - 1) markup_add(out, "<em>&ndash;%d</em>", i * 10 + 9);
        markup_add(out, "</span></li>\n");
    }
    markup_add(out, "</ol></section>\n");
}

static void append_distribution(GString *out, const json_t *gradebook) {
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(long long));
    FOR_EACH_AT(student, gradebook, "students") {
        long long total = number_at(student, "total");
        if (!blank_at(student, "total")) g_array_append_val(totals, total);
    }
    if (!totals->len) return;
    g_array_sort(totals, compare_totals);
    append_figures(out, gradebook, totals);
    append_histogram(out, totals, number_at(gradebook, "max_total"));
}

/* One check of one lab, across the class. */
typedef struct {
    size_t lab, check;
    size_t failed, graded;
    const json_t *example; /* one failure of it, with the message that most students got */
} Tally;

static const json_t *check_of(const json_t *student, const Tally *tally) {
    return item_at(item_at(student, "labs", tally->lab), "checks", tally->check);
}

static Tally tally_check(const json_t *gradebook, size_t lab, size_t index) {
    Tally tally = {.lab = lab, .check = index};
    json_auto_t *messages = json_object();
    long long commonest = 0;
    FOR_EACH_AT(student, gradebook, "students") {
        const json_t *check = check_of(student, &tally);
        tally.graded += check != NULL;
        if (!check_failed(check)) continue;
        tally.failed++;
        long long times = number_at(messages, text_at(check, "message")) + 1;
        json_object_set_new(messages, text_at(check, "message"), json_integer(times));
        if (times > commonest) commonest = times, tally.example = check;
    }
    return tally;
}

static gint compare_tallies(gconstpointer a, gconstpointer b) {
    size_t x = ((const Tally *)a)->failed, y = ((const Tally *)b)->failed;
    return (x < y) - (x > y);
}

static void append_tally(GString *out, const json_t *gradebook, const Tally *tally) {
    const char *lab = text_at(item_at(gradebook, "labs", tally->lab), "lab");
    markup_add(out,
               "<li><div class=\"row\"><span class=\"tag\">%s</span><h3>%s</h3>"
               "<span class=\"score\"><b>%zu</b> of %zu failed</span></div>"
               "<div class=\"meter\"><i style=\"--share:%.3f\"></i></div>\n"
               "<p class=\"aside\"><span>Example</span>%s</p>\n",
               lab, text_at(tally->example, "title"), tally->failed, tally->graded,
               (double)tally->failed / (double)tally->graded, text_at(tally->example, "message"));
    if (*text_at(tally->example, "hint"))
        markup_add(out, "<p class=\"aside\"><span>Hint</span>%s</p>\n",
                   text_at(tally->example, "hint"));
    markup_add(out, "<details><summary>Who</summary><p class=\"names\">");
    FOR_EACH_AT(student, gradebook, "students") {
        if (check_failed(check_of(student, tally))) append_link(out, student, lab);
    }
    markup_add(out, "</p></details></li>\n");
}

static void append_common_failures(GString *out, const json_t *gradebook) {
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(Tally));
    for (size_t lab = 0; lab < count_at(gradebook, "labs"); lab++)
        for (size_t check = 0;; check++) {
            Tally tally = tally_check(gradebook, lab, check);
            if (!tally.graded) break;
            if (tally.failed) g_array_append_val(tallies, tally);
        }
    g_array_sort(tallies, compare_tallies);
    markup_add(out, "<section><h2>Most common failures <small>what to teach again</small></h2>\n");
    if (!tallies->len) markup_add(out, "<p class=\"quiet\">No check failed.</p>\n");
    markup_add(out, "<ul class=\"checks\">\n");
    for (guint i = 0; i < MIN(tallies->len, MOST_FAILURES); i++)
        append_tally(out, gradebook, &g_array_index(tallies, Tally, i));
    markup_add(out, "</ul></section>\n");
}

/* A section with a table, unless there are no rows. `rows` is HTML. */
static void append_table(GString *out, const char *title, const char *remark, const GString *rows) {
    if (!rows->len) return;
    markup_add(out, "<section><h2>%s <small>%s</small></h2><div class=\"wide\"><table>\n", title,
               remark);
    g_string_append(out, rows->str);
    markup_add(out, "</table></div></section>\n");
}

static void append_flag(GString *rows, const json_t *student, const json_t *mark, const char *tone,
                        const char *tag, const char *text) {
    markup_add(rows, "<tr><td>");
    append_link(rows, student, text_at(mark, "lab"));
    markup_add(rows, "<td class=\"lab\">%s<td><span class=\"tag %s\">%s</span><td>%s\n",
               text_at(mark, "lab"), tone, tag, text);
}

static void append_flags(GString *out, const json_t *gradebook) {
    g_autoptr(GString) notes = g_string_new(NULL);
    g_autoptr(GString) copies = g_string_new(NULL);
    g_autoptr(GString) roster = g_string_new(NULL);
    FOR_EACH_AT(student, gradebook, "students") FOR_EACH_AT(mark, student, "labs") {
        if (*text_at(mark, "note"))
            append_flag(notes, student, mark, mark_is(mark, "graded") ? "warn" : "bad",
                        text_at(mark, "state"), text_at(mark, "note"));
        if (*text_at(mark, "same_as"))
            append_flag(copies, student, mark, "warn", "same as", text_at(mark, "same_as"));
    }
    FOR_EACH_AT(stray, gradebook, "strays")
    markup_add(notes, "<tr><td><td><td><span class=\"tag\">no student's</span><td>%s\n",
               json_string_value(stray));
    FOR_EACH_AT(line, gradebook, "roster")
    markup_add(roster, "<tr><td>%s\n", json_string_value(line));
    append_table(out, "Look before you upload", "files that were not as expected", notes);
    append_table(out, "Roster", "what was filled in, and who did not match", roster);
    append_table(out, "Equal to a shipped solution",
                 "but for comments and spacing; in a short lab that can be honest", copies);
}

static void append_score_cell(GString *rows, const json_t *student, const json_t *mark) {
    bool graded = mark_is(mark, "graded");
    markup_add(rows, "<td class=\"number %s\">", flag_at(mark, "passed") ? "full" : "");
    open_link(rows, student, text_at(mark, "lab"));
    if (!graded) markup_add(rows, "<span class=\"tag bad\">%s</span> ", text_at(mark, "state"));
    if (!blank_at(mark, "score")) markup_add(rows, "%lld", number_at(mark, "score"));
    markup_add(rows, "</a>");
}

static void append_students(GString *out, const json_t *gradebook) {
    g_autoptr(GString) rows = g_string_new("<tr><th>Student");
    FOR_EACH_AT(lab, gradebook, "labs")
    markup_add(rows, "<th class=\"number\">%s <small>/ %lld</small>", text_at(lab, "lab"),
               number_at(lab, "max_score"));
    markup_add(rows, "<th class=\"number\">Total <small>/ %lld</small>\n",
               number_at(gradebook, "max_total"));
    FOR_EACH_AT(student, gradebook, "students") {
        markup_add(rows, "<tr><td>");
        append_link(rows, student, "");
        if (flag_at(student, "late")) markup_add(rows, " <span class=\"tag warn\">late</span>");
        FOR_EACH_AT(mark, student, "labs") append_score_cell(rows, student, mark);
        markup_add(rows, "<td class=\"number\">");
        if (!blank_at(student, "total"))
            markup_add(rows, "<b>%lld</b>", number_at(student, "total"));
        markup_add(rows, "\n");
    }
    append_table(out, "Students", "each links to its feedback page", rows);
}

static void append_header(GString *out, const json_t *gradebook) {
    size_t labs = count_at(gradebook, "labs"), notes = count_at(gradebook, "strays");
    const json_t *first = item_at(gradebook, "labs", 0);
    markup_add(out, "<header><p class=\"kicker\">streamlab class report</p>");
    if (labs == 1)
        markup_add(out, "<h1>%s <small>%s</small></h1>", text_at(first, "lab"),
                   text_at(first, "title"));
    else
        markup_add(out, "<h1>%zu labs</h1>", labs);
    markup_add(out, "<p class=\"quiet\">Graded by streamlab %s with seed %lld.</p>",
               text_at(gradebook, "version"), number_at(gradebook, "seed"));
    FOR_EACH_AT(student, gradebook, "students") {
        FOR_EACH_AT(mark, student, "labs") notes += *text_at(mark, "note") != '\0';
    }
    if (notes)
        markup_add(out,
                   "<p class=\"note\">Before you upload, read <a href=\"#flags\">%zu note%s"
                   "</a> on what was handed in.</p>",
                   notes, notes == 1 ? "" : "s");
    markup_add(out, "</header>\n");
}

void overview_append(GString *out, const json_t *gradebook) {
    append_header(out, gradebook);
    append_distribution(out, gradebook);
    append_common_failures(out, gradebook);
    markup_add(out, "<div id=\"flags\"></div>");
    append_flags(out, gradebook);
    append_students(out, gradebook);
}
