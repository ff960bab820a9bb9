/* The page that a student gets: the points of every check, and for each failure its story and the
 * command that replays it. It shows nothing about any classmate. */
#include "base/source.h"
#include "base/translation.h"
#include "report/grade_files.h"
#include "report/markup.h"

#define QUIET "p class=\"quiet\""

static void append_score(GString *out, int score, int max_score) {
    if (score == SCORE_BLANK)
        markup_say(out, "span class=\"score\"", "not graded");
    else
        markup_add(out, "<span class=\"score\"><b>%d</b> / %d</span>", score, max_score);
}

static void append_diff(GString *out, const char *diff) {
    enum { SIGN_COLUMN = 7 }; /* after the line's number (base/diff.h) */
    markup_add(out, "<pre class=\"diff\">");
    Str rest = str_of(diff), line;
    while (source_next_line(&rest, &line)) {
        g_autofree char *text = g_strndup(line.data, line.length);
        const char *sign = text + MIN(line.length, SIGN_COLUMN);
        const char *side = *sign == '-' ? "expected" : *sign == '+' ? "actual" : "same";
        markup_add(out, "<span class=\"%s\">%s\n</span>", side, text);
    }
    markup_add(out, "</pre>\n");
}

void feedback_append_failure(GString *out, const GradedCheck *check) {
    markup_add(out, "<p class=\"message\">%s</p>\n", check->message);
    if (*check->diff) append_diff(out, check->diff);
}

static void append_evidence(GString *out, const GradedCheck *check) {
    feedback_append_failure(out, check);
    if (*check->story) markup_add(out, "<pre>%s</pre>\n", check->story);
    if (*check->hint) {
        markup_say(g_string_append(out, "<p class=\"aside\">"), "span", "Hint");
        markup_add(out, "%s</p>\n", check->hint);
    }
    if (*check->watch) {
        markup_say(g_string_append(out, "<p class=\"aside\">"), "span", "Watch it");
        markup_add(out, "<kbd>%s</kbd></p>\n", check->watch);
    }
}

static void append_check(GString *out, const GradedCheck *check) {
    markup_add(out, "<li><div class=\"row\">");
    if (check->passed)
        markup_say(out, "span class=\"tag good\"", "pass");
    else if (check->judged)
        markup_say(out, "span class=\"tag bad\"", "fail");
    else
        markup_say(out, "span class=\"tag\"", "not run");
    markup_add(out, "<h3>%s</h3>", check->title);
    if (check->max_score) append_score(out, check->score, check->max_score);
    markup_add(out, "</div>\n");
    if (check_failed(check)) append_evidence(out, check);
    if (check->passed && check->score < check->max_score)
        markup_say(out, QUIET,
                   "No points yet: they begin once the work gets done, and a check passes that the "
                   "starter fails.");
    markup_add(out, "</li>\n");
}

static void append_grade(GString *out, const Grade *grade) {
    const GradedLab *lab = grade->lab;
    markup_add(out, "<section id=\"%s\"><div class=\"row\"><h2>%s <small>%s</small></h2>",
               lab->name, lab->name, lab->title);
    append_score(out, grade->score, lab->max_score);
    markup_add(out, "</div>\n");
    if (grade->note) markup_add(out, "<p class=\"note\">%s</p>\n", grade->note);
    if (grade->state == GRADE_CHECKED) {
        markup_say(out, QUIET, "Checked {file}. {coverage}",
                   PLACE(file, grade->submitted ? grade->submitted : grade->file),
                   PLACE(coverage, grade->coverage));
        markup_add(out, "\n<ul class=\"checks\">\n");
        for (guint i = 0; i < grade->checks->len; i++) append_check(out, check_at(grade, i));
        markup_add(out, "</ul>\n");
        if (!grade->passed)
            markup_say(out, QUIET,
                       "Run these commands in your workspace, where {file} is the file that was "
                       "checked. Without a window, write 'run --trace' for 'view'.",
                       PLACE(file, grade->file));
    }
    markup_add(out, "</section>\n");
}

void feedback_append(GString *out, const Gradebook *book, const Student *student) {
    markup_say(g_string_append(out, "<header class=\"row\"><div>"), "p class=\"kicker\"",
               "streamlab feedback");
    markup_add(out, "<h1>%s ", student_name(student));
    if (student->sender.late) markup_say(out, "span class=\"tag warn\"", "late");
    markup_add(out, "</h1></div>");
    append_score(out, student_total(student), gradebook_max_total(book));
    markup_add(out, "</header>\n");
    for (guint lab = 0; lab < student->grades->len; lab++)
        append_grade(out, grade_at(student, lab));
    markup_say(out, "footer",
               "streamlab {version}, seed {seed}. The same file and seed give the same grade.",
               PLACE(version, student->version), PLACE(seed, book->seed));
}

static void append_summary(GString *out, const Grade *grade) {
    g_autoptr(GString) failed = g_string_new(NULL);
    for (guint i = 0; i < grade->checks->len; i++)
        if (check_failed(check_at(grade, i)))
            g_string_append_printf(failed, "%s%s",
                                   failed->len ? translation_of(SENTENCE("; ")) : "",
                                   check_at(grade, i)->title);
    say_to(out,
           grade->state == GRADE_MISSING ? SENTENCE("{lab}: no answer was found. ")
           : failed->len ? SENTENCE("{lab}: {score} of {most} points. Checks failed: {failed}. ")
                         : SENTENCE("{lab}: {score} of {most} points. "),
           PLACE(lab, grade->lab->name), PLACE(score, grade->score),
           PLACE(most, grade->lab->max_score), PLACE(failed, failed->str));
}

void feedback_append_line(GString *out, const Student *student) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint lab = 0; lab < student->grades->len; lab++)
        append_summary(text, grade_at(student, lab));
    for (const char *at = g_strchomp(text->str); *at; at = g_utf8_next_char(at))
        if (g_ascii_isprint(*at) && !strchr("<>&", *at))
            g_string_append_c(out, *at);
        else
            g_string_append_printf(out, "&#%u;", g_utf8_get_char(at));
}
