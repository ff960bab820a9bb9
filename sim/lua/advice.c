#include "lua/advice.h"

enum { MOST_LINE_BYTES = 1000, MOST_EARLIER_BYTES = 8000 };

/* A quoted string, a long comment or string, or a comment to the end of its line. */
#define NOT_CODE                                                                                   \
    "(?s)([\"'])(?:\\\\.|(?!\\1)[^\\\\\\n])*+\\1|(?:--)?\\[(=*)\\[.*?\\]\\2\\]|--[^\\n]*"
/* A long string that was closed by the brackets of an index, as in [[return KEYS[1]]]. */
#define ENDS_IN_INDEX "(?s)^\\[\\[.*\\w\\[[\\w\\s#+*-]+\\]\\]$"

const char advice_undeclared[] = CAUSE_UNDECLARED, advice_nil_word[] = CAUSE_NIL_WORD,
           advice_false_word[] = CAUSE_FALSE_WORD, advice_rejected[] = CAUSE_REJECTED;

static gboolean blank_out(const GMatchInfo *match, GString *code, G_GNUC_UNUSED gpointer unused) {
    g_autofree char *text = g_match_info_fetch(match, 0);
    if (g_regex_match_simple("^[\"']\\w*[\"']$", text, 0, 0)) {
        g_string_append(code, text);
        return FALSE;
    }
    if (g_regex_match_simple(ENDS_IN_INDEX, text, 0, 0)) g_string_append(code, CUT_STRING);
    if (*text != '-') g_string_append(code, "\"\"");
    for (const char *at = text; (at = strchr(at, '\n')); at++) g_string_append_c(code, '\n');
    return FALSE;
}

/* The code up to the end of the line, as the table's patterns see it. */
static char *code_up_to(const Source *source, int number) {
    Str line = source_line(source, number);
    if (number < 1) return g_strdup("");
    if (line.length == 0)
        line = (Str){source->text + source->length, 0}; /* the error is at the end of the file */
    const char *start = line.data - MIN(line.data - source->text, MOST_EARLIER_BYTES);
    g_autofree char *text =
        g_utf8_make_valid(start, line.data - start + (gssize)MIN(line.length, MOST_LINE_BYTES));
    g_autoptr(GRegex) not_code = g_regex_new(NOT_CODE, 0, 0, NULL);
    char *code = g_regex_replace_eval(not_code, text, -1, 0, 0, blank_out, NULL, NULL);
    return code ? code : g_strdup("");
}

static bool matches(const char *pattern, const char *name, const char *text) {
    if (!pattern) return true;
    g_autoptr(GString) whole = g_string_new(pattern);
    g_string_replace(whole, "NAME", name, 0);
    return g_regex_match_simple(whole->str, text, 0, 0);
}

static bool is_cause(const char *advice) {
    return advice == advice_undeclared || advice == advice_nil_word ||
           advice == advice_false_word || advice == advice_rejected;
}

const char *advice_for(Mishap mishap) {
    if (mishap.advice && !is_cause(mishap.advice)) return mishap.advice;
    g_autofree char *message = g_utf8_make_valid(mishap.message, -1);
    g_auto(GStrv) around_name = g_regex_split_simple("'(\\w+)'", message, 0, 0);
    const char *name = around_name[0] && around_name[1] ? around_name[1] : "(?!)";
    g_autofree char *cause = mishap.advice ? g_strconcat(mishap.advice, " ", name, NULL) : NULL;
    g_autofree char *code = code_up_to(mishap.source, mishap.line);
    const char *line = strrchr(code, '\n') ? strrchr(code, '\n') + 1 : code;
    const Mistake *row = advice_table;
    while (row->advice && !(matches(row->message, name, cause ? cause : message) &&
                            matches(row->line, name, line) && matches(row->earlier, name, code)))
        row++;
    return row->advice;
}
