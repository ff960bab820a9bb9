/* streamlab, with no verb: the course, the progress so far, and what to do next. */
#include "cli/overview.h"

#include "base/text.h"
#include "base/translation.h"
#include "cli/cli.h"
#include "lab/catalog.h"

enum { KIND_COLUMNS = 7, TITLE_COLUMNS = 44, ADVICE_COLUMNS = 28 };

/* Safe text, padded to the next column. */
static void append_cell(GString *out, const char *text, size_t columns) {
    size_t start = out->len;
    text_append_short(out, str_of(text), 200);
    size_t used = text_columns((Str){out->str + start, out->len - start});
    g_string_append_printf(out, "%*s", (int)(columns - MIN(used, columns) + 2), "");
}

static void append_mark(GString *out, Mark mark) {
    static const char *const words[] = {
        [MARK_MISSING] = SENTENCE("no file"),   [MARK_FAILS] = SENTENCE("FAIL {score}/{most}"),
        [MARK_PASSES] = SENTENCE("passed"),     [MARK_UNREADABLE] = SENTENCE("unreadable"),
        [MARK_BROKEN] = SENTENCE("broken lab"), [MARK_NO_VERDICT] = SENTENCE("no verdict")};
    if (mark.kind == MARK_UNTOUCHED) return;
    bool is_unscored = mark.kind == MARK_FAILS && !mark.max_score;
    g_autofree char *text = say(is_unscored ? SENTENCE("FAIL") : words[mark.kind],
                                PLACE(score, mark.score), PLACE(most, mark.max_score));
    cli_append_mark(out, mark.kind == MARK_PASSES, text);
}

static const char *kind_as_shown(const LabKind *kind) {
    static const char *const names[] = {SENTENCE("code"), SENTENCE("type"), SENTENCE("predict"),
                                        SENTENCE("break"), NULL};
    return g_strv_contains(names, kind->name) ? translation_of(kind->name) : kind->name;
}

void overview_append_table(GString *out, const GArray *standings) {
    bool in_workspace = progress_is_in_workspace(standings);
    const Standing *next = in_workspace ? progress_next(standings, 0) : NULL;
    const Standing *first = &g_array_index(standings, Standing, 0), *end = first + standings->len;
    size_t name_columns = 0, title_columns = 0, passed = 0;
    for (const Standing *one = first; one < end; one++) {
        name_columns = MAX(name_columns, strlen(one->name));
        if (one->lab) title_columns = MAX(title_columns, text_columns(str_of(one->lab->title)));
    }
    for (const Standing *one = first; one < end; one++) {
        g_string_append(out, one == next ? "> " : "  ");
        append_cell(out, one->name, name_columns);
        append_cell(out, one->lab ? kind_as_shown(one->lab->kind) : "", KIND_COLUMNS);
        append_cell(out, one->lab ? one->lab->title : "", MIN(title_columns, TITLE_COLUMNS));
        if (in_workspace || !one->lab) append_mark(out, one->mark);
        while (out->str[out->len - 1] == ' ') g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
        passed += one->mark.kind == MARK_PASSES;
    }
    if (in_workspace)
        say_to(out, "\n{passed} of {all} labs passed.\n", PLACE(passed, passed),
               PLACE(all, standings->len));
}

static void advise(GString *out, const char *start, const char *argument, const char *purpose) {
    g_autofree char *command = g_strconcat(start, " ", argument, NULL);
    append_cell(g_string_append(out, "    "), command, ADVICE_COLUMNS);
    say_to(out, purpose);
    g_string_append_c(out, '\n');
}

void overview_append_next(GString *out, const Standing *next) {
    if (!next) {
        say_to(out, "That is the whole course. Well done!\n");
        return;
    }
    g_autofree char *argument = next->lab ? lab_argument(next->lab) : g_strdup(next->name);
    g_autofree char *heading = say("Next: {lab}\n", PLACE(lab, next->name));
    text_append_safe(out, str_of(heading));
    if (next->mark.kind == MARK_MISSING) {
        advise(out, "streamlab start", ".", SENTENCE("add the files that are missing"));
    } else if (mark_is_trouble(next->mark.kind)) {
        advise(out, "streamlab check", argument, SENTENCE("see what is wrong"));
    } else {
        advise(out, "streamlab show", argument, SENTENCE("read the handout"));
        advise(out, translation_of(SENTENCE("edit")), next->answer, SENTENCE("write your answer"));
        advise(out, "streamlab check", argument,
               SENTENCE("get the verdict; with --watch, on every save"));
        advise(out, "streamlab hint", argument, SENTENCE("if you are stuck"));
    }
}

static Status overview(G_GNUC_UNUSED char **arguments, GError **error) {
    g_autoptr(GArray) standings = progress_assess(1, 0, error);
    if (!standings) return STATUS_USAGE;
    g_autoptr(GString) out = g_string_new(NULL);
    say_to(out, "streamlab: reliable messaging with Redis Streams\n\n");
    overview_append_table(out, standings);
    if (progress_is_in_workspace(standings)) {
        overview_append_next(out, progress_next(standings, 0));
    } else {
        say_to(out, "\nThis folder is not a workspace. Go to yours, or make one:\n");
        advise(out, "streamlab start", "DIR",
               SENTENCE("the handouts, and the files that you edit"));
        advise(out, "streamlab", "--help", SENTENCE("all that it can do"));
    }
    cli_print(out);
    return STATUS_OK;
}

const Verb verb_overview = {
    .name = "",
    .arguments = "",
    .summary = SENTENCE("Show the course, your progress, and what to do next"),
    .run = overview,
};
