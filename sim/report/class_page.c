/* The teacher's page: what to look at before the grades go out, how the class did, and what to
 * teach again. It holds no script, so it reads the same from a mail or an archive. */
#include "base/kit.h"
#include "base/translation.h"
#include "report/grade_files.h"
#include "report/markup.h"

enum { BARS = 11, MOST_FAILURES = 10 };

/* To the student's page, and there to the lab, if any. */
static void open_link(GString *out, const Student *student, const char *lab) {
    g_autofree char *folder = g_uri_escape_string(student->folder, NULL, FALSE);
    g_autofree char *anchor = g_uri_escape_string(lab, NULL, FALSE);
    markup_add(out, "<a href=\"students/%s/feedback.html%s%s\">", folder, *lab ? "#" : "", anchor);
}

/* The label tells namesakes apart, and is what --student takes. */
static void append_link(GString *out, const Student *student, const char *lab) {
    open_link(out, student, lab);
    markup_add(out, "%s", student_name(student));
    if (strcmp(student_name(student), student->label) != 0)
        markup_add(out, " <small>%s</small>", student->label);
    markup_add(out, "</a>");
}

static void open_section(GString *out, const char *title, const char *remark) {
    markup_add(out, "<section><h2>%s <small>%s</small></h2>\n", translation_of(title),
               translation_of(remark));
}

static gint compare_totals(gconstpointer a, gconstpointer b) {
    return *(const int *)a - *(const int *)b;
}

static void append_figure(GString *out, const char *title, double value, int most) {
    markup_add(out, "<div><dt>%s</dt><dd>%g", translation_of(title),
               (double)(int64_t)(value * 10 + 0.5) / 10);
    if (most) markup_add(out, " <small>/ %d</small>", most);
    markup_add(out, "</dd></div>");
}

static void append_figures(GString *out, const Gradebook *book, const GArray *totals) {
    const int *sorted = &g_array_index(totals, int, 0);
    int most = gradebook_max_total(book);
    guint count = totals->len, full = 0;
    double sum = 0;
    for (guint i = 0; i < count; i++) sum += sorted[i], full += sorted[i] == most;
    int middle_two = sorted[(count - 1) / 2] + sorted[count / 2];
    markup_add(out, "<dl class=\"figures\">");
    append_figure(out, SENTENCE("Students graded"), count, (int)book->students->len);
    append_figure(out, SENTENCE("Mean"), sum / count, most);
    append_figure(out, SENTENCE("Median"), middle_two / 2.0, most);
    append_figure(out, SENTENCE("Full marks"), full, 0);
    markup_add(out, "</dl>\n");
}

static void append_histogram(GString *out, const GArray *totals, int most) {
    guint bars[BARS] = {0}, tallest = 1;
    for (guint i = 0; i < totals->len; i++) {
        int64_t tenths = (int64_t)g_array_index(totals, int, i) * 10 / MAX(most, 1);
        guint height = ++bars[CLAMP(tenths, 0, BARS - 1)];
        tallest = MAX(tallest, height);
    }
    open_section(out, SENTENCE("Score distribution"), SENTENCE("students by percent of the total"));
    markup_add(out, "<ol class=\"histogram\">\n");
    for (int i = 0; i < BARS; i++) {
        markup_add(out, "<li><b class=\"%s\">%u</b><i style=\"--share:%.3f\"></i><span>%d",
                   bars[i] ? "some" : "quiet", bars[i], (double)bars[i] / tallest, i * 10);
        if (i < BARS - 1) markup_add(out, "<em>&ndash;%d</em>", i * 10 + 9);
        markup_add(out, "</span></li>\n");
    }
    markup_add(out, "</ol></section>\n");
}

static void append_distribution(GString *out, const Gradebook *book) {
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < book->students->len; i++) {
        int total = student_total(student_at(book, i));
        if (total != SCORE_BLANK) g_array_append_val(totals, total);
    }
    if (!totals->len) return;
    g_array_sort(totals, compare_totals);
    append_figures(out, book, totals);
    append_histogram(out, totals, gradebook_max_total(book));
}

/* One check of one lab, across the class. */
typedef struct {
    size_t lab, check;
    size_t failed, graded;
    const GradedCheck *example; /* one failure of it, with the message that most students got */
} CheckTally;

static const GradedCheck *check_of(const Student *student, const CheckTally *tally) {
    const Grade *grade = grade_at(student, tally->lab);
    return tally->check < grade->checks->len ? check_at(grade, tally->check) : NULL;
}

static CheckTally tally_check(const Gradebook *book, size_t lab, size_t index) {
    CheckTally tally = {.lab = lab, .check = index};
    g_autoptr(GHashTable) messages = g_hash_table_new(g_str_hash, g_str_equal);
    size_t commonest = 0;
    for (guint i = 0; i < book->students->len; i++) {
        const GradedCheck *check = check_of(student_at(book, i), &tally);
        tally.graded += check != NULL;
        if (!check || !check_failed(check)) continue;
        tally.failed++;
        size_t times = GPOINTER_TO_SIZE(g_hash_table_lookup(messages, check->message)) + 1;
        g_hash_table_insert(messages, check->message, GSIZE_TO_POINTER(times));
        if (times > commonest) commonest = times, tally.example = check;
    }
    return tally;
}

static gint compare_tallies(gconstpointer a, gconstpointer b) {
    size_t x = ((const CheckTally *)a)->failed, y = ((const CheckTally *)b)->failed;
    return (x < y) - (x > y);
}

static void append_tally(GString *out, const Gradebook *book, const CheckTally *tally) {
    const char *lab = ((GradedLab *)book->labs->pdata[tally->lab])->name;
    markup_add(out, "<li><div class=\"row\"><span class=\"tag\">%s</span><h3>%s</h3>", lab,
               tally->example->title);
    markup_say(out, "span class=\"score\"", "{failed} of {graded} failed",
               PLACE(failed, tally->failed), PLACE(graded, tally->graded));
    markup_add(out, "</div><div class=\"meter\"><i style=\"--share:%.3f\"></i></div>\n",
               (double)tally->failed / (double)tally->graded);
    markup_say(g_string_append(out, "<div class=\"aside\">"), "span", "Example");
    feedback_append_failure(out, tally->example);
    markup_add(out, "</div>\n");
    if (*tally->example->hint) {
        markup_say(g_string_append(out, "<p class=\"aside\">"), "span", "Hint");
        markup_add(out, "%s</p>\n", tally->example->hint);
    }
    markup_say(g_string_append(out, "<details>"), "summary", "Who");
    markup_add(out, "<p class=\"names\">");
    for (guint i = 0; i < book->students->len; i++) {
        const GradedCheck *check = check_of(student_at(book, i), tally);
        if (check && check_failed(check)) append_link(out, student_at(book, i), lab);
    }
    markup_add(out, "</p></details></li>\n");
}

static void append_common_failures(GString *out, const Gradebook *book) {
    g_autoptr(GArray) tallies = g_array_new(FALSE, FALSE, sizeof(CheckTally));
    for (size_t lab = 0; lab < book->labs->len; lab++)
        for (size_t check = 0;; check++) {
            CheckTally tally = tally_check(book, lab, check);
            if (!tally.graded) break;
            if (tally.failed) g_array_append_val(tallies, tally);
        }
    g_array_sort(tallies, compare_tallies);
    open_section(out, SENTENCE("Most common failures"), SENTENCE("what to teach again"));
    if (!tallies->len) markup_say(out, "p class=\"quiet\"", "No check failed.");
    markup_add(out, "<ul class=\"checks\">\n");
    for (guint i = 0; i < MIN(tallies->len, MOST_FAILURES); i++)
        append_tally(out, book, &g_array_index(tallies, CheckTally, i));
    markup_add(out, "</ul></section>\n");
}

/* A section with a table, unless there are no rows. `rows` is HTML; `advice` may be NULL. */
static void append_table(GString *out, const char *title, const char *remark, const char *advice,
                         const GString *rows) {
    if (!rows->len) return;
    open_section(out, title, remark);
    if (advice) markup_add(out, "<p class=\"note\">%s</p>\n", advice);
    g_string_append_printf(out, "<div class=\"wide\"><table>\n%s</table></div></section>\n",
                           rows->str);
}

static void append_flag(GString *rows, const Student *student, const Grade *grade, const char *tag,
                        const char *text) {
    markup_add(rows, "<tr><td><span class=\"tag %s\">%s</span><td class=\"who\">",
               grade->score == SCORE_BLANK ? "bad" : "warn", translation_of(tag));
    append_link(rows, student, grade->lab->name);
    markup_add(rows, "<td class=\"lab\">%s<td class=\"message\">%s</td>\n", grade->lab->name, text);
}

static void append_notes(GString *rows, const Gradebook *book, bool blank) {
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++) {
            const Grade *grade = grade_at(student_at(book, i), lab);
            if (grade->note && (grade->score == SCORE_BLANK) == blank)
                append_flag(rows, student_at(book, i), grade, grade_state_names[grade->state],
                            grade->note);
        }
}

static void append_notices(GString *rows, const Gradebook *book, NoticeKind kind,
                           const char *tone) {
    for (guint i = 0; i < book->notices->len; i++) {
        const Notice *notice = &g_array_index(book->notices, Notice, i);
        if (notice->kind == kind)
            markup_add(rows, "<tr><td><span class=\"tag %s\">%s</span><td colspan=\"3\">%s\n", tone,
                       translation_of(notice_kind_names[kind]), notice->text);
    }
}

char *class_page_advice(const Gradebook *book) {
    size_t blanks = gradebook_count_blanks(book);
    if (!blanks) return NULL;
    return say(say_for_count(blanks,
                             "{count} grade is blank, and is not a zero. Enter it by hand, or "
                             "grade the right file:\n    {command}",
                             "{count} grades are blank, and are not zeros. Enter each by hand, or "
                             "grade the right file:\n    {command}"),
               PLACE(count, blanks), PLACE(command, book->regrade));
}

/* Whatever kept a number out comes first. */
static void append_first_screen(GString *out, const Gradebook *book) {
    g_autoptr(GString) rows = g_string_new(NULL);
    append_notices(rows, book, NOTICE_CAUTION, "warn");
    append_notes(rows, book, true);
    append_notices(rows, book, NOTICE_UNFILLED, "bad");
    append_notices(rows, book, NOTICE_STRAY, "");
    append_notes(rows, book, false);
    g_autofree char *advice = class_page_advice(book);
    markup_add(out, "<div id=\"flags\">");
    append_table(out, SENTENCE("Look before you upload"), SENTENCE("what was not as expected"),
                 advice, rows);
    markup_add(out, "</div>\n");
}

static void append_copies(GString *out, const Gradebook *book) {
    g_autoptr(GString) rows = g_string_new(NULL);
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++) {
            const Grade *grade = grade_at(student_at(book, i), lab);
            if (grade->same_as)
                append_flag(rows, student_at(book, i), grade, SENTENCE("same as"), grade->same_as);
        }
    append_table(out, SENTENCE("Equal to a shipped solution"),
                 SENTENCE("but for comments and spacing; in a short lab that can be honest"), NULL,
                 rows);
}

static void append_student(GString *rows, const Student *student) {
    markup_add(rows, "<tr><td>");
    append_link(rows, student, "");
    if (student->sender.late)
        markup_say(g_string_append_c(rows, ' '), "span class=\"tag warn\"", "late");
    for (guint lab = 0; lab < student->grades->len; lab++) {
        const Grade *grade = grade_at(student, lab);
        markup_add(rows, "<td class=\"number %s\">", grade->passed ? "full" : "");
        open_link(rows, student, grade->lab->name);
        if (grade->state != GRADE_CHECKED)
            markup_add(rows, "<span class=\"tag bad\">%s</span> ",
                       translation_of(grade_state_names[grade->state]));
        if (grade->score != SCORE_BLANK) markup_add(rows, "%d", grade->score);
        markup_add(rows, "</a>");
    }
    markup_add(rows, "<td class=\"number\">");
    if (student_total(student) != SCORE_BLANK)
        markup_add(rows, "<b>%d</b>", student_total(student));
    markup_add(rows, "\n");
}

static void append_students(GString *out, const Gradebook *book) {
    g_autoptr(GString) rows = g_string_new("<tr>");
    markup_say(rows, "th", "Student");
    for (guint i = 0; i < book->labs->len; i++) {
        const GradedLab *lab = book->labs->pdata[i];
        markup_add(rows, "<th class=\"number\">%s <small>/ %d</small>", lab->name, lab->max_score);
    }
    markup_add(rows, "<th class=\"number\">%s <small>/ %d</small>\n",
               translation_of(SENTENCE("Total")), gradebook_max_total(book));
    for (guint i = 0; i < book->students->len; i++) append_student(rows, student_at(book, i));
    append_table(out, SENTENCE("Students"), SENTENCE("each links to its feedback page"), NULL,
                 rows);
}

static void append_header(GString *out, const Gradebook *book) {
    const GradedLab *first = book->labs->pdata[0];
    markup_say(g_string_append(out, "<header>"), "p class=\"kicker\"", "streamlab class report");
    if (book->labs->len == 1)
        markup_add(out, "<h1>%s <small>%s</small></h1>", first->name, first->title);
    else
        markup_say(out, "h1", "{count} labs", PLACE(count, book->labs->len));
    markup_say(out, "p class=\"quiet\"", "Graded by streamlab {version} with seed {seed}.",
               PLACE(version, KIT_VERSION), PLACE(seed, book->seed));
    for (guint i = 0; i < book->notices->len; i++) {
        const Notice *notice = &g_array_index(book->notices, Notice, i);
        if (notice->kind == NOTICE_DONE) markup_add(out, "<p class=\"quiet\">%s</p>", notice->text);
    }
    markup_add(out, "</header>\n");
}

void class_page_append(GString *out, const Gradebook *book) {
    append_header(out, book);
    append_first_screen(out, book);
    append_distribution(out, book);
    append_common_failures(out, book);
    append_copies(out, book);
    append_students(out, book);
}
