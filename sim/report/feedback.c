/* The page that a student gets: the points of every check, and for each failure its story and the
 * command that replays it. It shows nothing about any classmate. */
#include "base/source.h"
#include "report/gradebook.h"
#include "report/markup.h"

void check_append_story(GString *out, const json_t *check) {
    FOR_EACH_AT(row, check, "story") g_string_append_printf(out, "%s\n", json_string_value(row));
}

static void append_score(GString *out, const json_t *object, const char *score, const char *most) {
    if (blank_at(object, score))
        markup_add(out, "<span class=\"score\">not graded</span>");
    else
        markup_add(out, "<span class=\"score\"><b>%lld</b> / %lld</span>", number_at(object, score),
                   number_at(object, most));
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
    markup_add(out, "</pre>\n<p class=\"quiet\">&minus; was expected; + came instead.</p>\n");
}

static void append_failure(GString *out, const json_t *check) {
    markup_add(out, "<p class=\"message\">%s</p>\n", text_at(check, "message"));
    if (*text_at(check, "diff")) append_diff(out, text_at(check, "diff"));
    g_autoptr(GString) story = g_string_new(NULL);
    check_append_story(story, check);
    if (story->len) markup_add(out, "<pre>%s</pre>\n", story->str);
    if (*text_at(check, "hint"))
        markup_add(out, "<p class=\"aside\"><span>Hint</span>%s</p>\n", text_at(check, "hint"));
    if (*text_at(check, "watch"))
        markup_add(out, "<p class=\"aside\"><span>Watch it</span><kbd>%s</kbd></p>\n",
                   text_at(check, "watch"));
}

static void append_check(GString *out, const json_t *check) {
    bool passed = flag_at(check, "passed"), failed = check_failed(check);
    markup_add(out, "<li><div class=\"row\"><span class=\"tag %s\">%s</span><h3>%s</h3>",
               passed   ? "good"
               : failed ? "bad"
                        : "",
               passed   ? "pass"
               : failed ? "fail"
                        : "not run",
               text_at(check, "title"));
    if (number_at(check, "max_score")) append_score(out, check, "score", "max_score");
    markup_add(out, "</div>\n");
    if (failed) append_failure(out, check);
    if (passed && number_at(check, "score") < number_at(check, "max_score"))
        markup_add(out, "<p class=\"quiet\">No points until the work itself gets done: see the "
                        "failures.</p>\n");
    markup_add(out, "</li>\n");
}

static void append_mark(GString *out, const json_t *mark) {
    markup_add(out, "<section id=\"%s\"><div class=\"row\"><h2>%s <small>%s</small></h2>",
               text_at(mark, "lab"), text_at(mark, "lab"), text_at(mark, "title"));
    append_score(out, mark, "score", "max_score");
    markup_add(out, "</div>\n");
    if (*text_at(mark, "note"))
        markup_add(out, "<p class=\"note\">%s</p>\n", text_at(mark, "note"));
    if (mark_is(mark, "graded")) {
        markup_add(out,
                   "<p class=\"quiet\">Checked <code>%s</code>. %s</p>\n<ul class=\"checks\">\n",
                   text_at(mark, "submitted"), text_at(mark, "coverage"));
        FOR_EACH_AT(check, mark, "checks") append_check(out, check);
        markup_add(out, "</ul>\n");
    }
    if (mark_is(mark, "graded") && !flag_at(mark, "passed"))
        markup_add(out,
                   "<p class=\"quiet\">Run these commands in your workspace, or in this page's "
                   "folder, where <code>%s</code> is the file that was checked. Without a window, "
                   "write <code>run --trace</code> for <code>view</code>.</p>\n",
                   text_at(mark, "file"));
    markup_add(out, "</section>\n");
}

void feedback_append(GString *out, const json_t *student) {
    markup_add(out, "<header class=\"row\"><div><p class=\"kicker\">streamlab feedback</p><h1>%s",
               text_at(student, "student"));
    if (flag_at(student, "late")) markup_add(out, " <span class=\"tag warn\">late</span>");
    markup_add(out, "</h1></div>");
    append_score(out, student, "total", "max_total");
    markup_add(out, "</header>\n");
    FOR_EACH_AT(mark, student, "labs") append_mark(out, mark);
    markup_add(
        out,
        "<footer>streamlab %s, seed %lld. The same file and seed give the same grade.</footer>\n",
        text_at(student, "version"), number_at(student, "seed"));
}
