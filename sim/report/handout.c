/* Only what handouts use: headings, paragraphs, lists, tables, code, and bold. Anything else is
 * shown as it was written, which Markdown is made for. */
#include "report/handout.h"

#include "base/text.h"

#define BOLD "\033[1m"
#define CODE "\033[36m"
#define PLAIN "\033[0m"

enum { CODE_INDENT = 4, CELL_GAP = 2, NARROWEST = 12 };

typedef struct {
    GString *out;
    size_t columns;
    bool colour;
} Page;

/* Where the marks of a paragraph have got to. */
typedef struct {
    bool bold, code;
} Style;

static void pad(GString *out, size_t spaces) {
    g_string_append_printf(out, "%*s", (int)spaces, "");
}

/* The columns that styled text takes. */
static size_t width_of(const char *text) {
    size_t hidden = 0;
    for (const char *at = text; (at = strchr(at, '\033')); at++) hidden += strcspn(at, "m") + 1;
    return text_columns(str_of(text)) - hidden;
}

static void append_style(const Page *page, GString *out, Style style) {
    if (page->colour)
        g_string_append_printf(out, PLAIN "%s%s", style.bold ? BOLD : "", style.code ? CODE : "");
}

/* Turns the marks into styles. Without colour, the backquotes stay to set code apart. */
static void style_word(const Page *page, GString *styled, const char *word, Style *style) {
    for (; *word; word++) {
        if (*word == '`' && page->colour) {
            style->code = !style->code;
            append_style(page, styled, *style);
        } else if (!style->code && g_str_has_prefix(word, "**")) {
            style->bold = !style->bold;
            append_style(page, styled, *style);
            word++;
        } else if (!g_str_has_prefix(word, "\\|")) {
            style->code ^= *word == '`';
            g_string_append_c(styled, *word);
        }
    }
}

/* Chinese has no spaces. A line may end between two wide characters, or after a wide mark, unless
 * that parts a mark from its word. */
static bool may_break(gunichar before, gunichar next) {
    if (!g_unichar_iswide(before) || g_unichar_type(before) == G_UNICODE_OPEN_PUNCTUATION)
        return false;
    if (g_unichar_iswide(next))
        return !g_unichar_ispunct(next) || g_unichar_type(next) == G_UNICODE_OPEN_PUNCTUATION;
    return g_unichar_ispunct(before) && (g_unichar_isalnum(next) || next == '`');
}

static size_t word_length(const char *text) {
    gunichar before = 0;
    const char *at = text;
    for (; *at && *at != ' ' && !may_break(before, g_utf8_get_char(at)); at = g_utf8_next_char(at))
        before = g_utf8_get_char(at);
    return (size_t)(at - text);
}

/* The text as lines of at most `columns`, each complete in its styles. */
static char **fold(const Page *page, const char *text, size_t columns, bool bold) {
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GString) styled = g_string_new(NULL);
    Style style = {.bold = bold};
    size_t used = 0;
    append_style(page, lines, style);
    for (const char *at = text; at[strspn(at, " ")];) {
        size_t gap = *at == ' ';
        at += strspn(at, " ");
        g_autofree char *word = g_strndup(at, word_length(at));
        at += strlen(word);
        Style before = style;
        style_word(page, g_string_truncate(styled, 0), word, &style);
        size_t width = width_of(styled->str);
        if (used && used + gap + width > columns) {
            append_style(page, lines, (Style){0});
            append_style(page, g_string_append_c(lines, '\n'), before);
            used = 0;
        }
        g_string_append_printf(lines, "%s%s", used && gap ? " " : "", styled->str);
        used += (used ? gap : 0) + width;
    }
    append_style(page, lines, (Style){0});
    return g_strsplit(lines->str, "\n", -1);
}

/* How much of the line is its indentation and bullet or number; 0 if it is no list item. */
static size_t bullet_length(const char *line) {
    size_t at = strspn(line, " "), digits = strspn(line + at, "0123456789");
    at += digits;
    return line[at] && strchr(digits ? ".)" : "-*", line[at]) && line[at + 1] == ' ' ? at + 2 : 0;
}

static bool starts_with(const char *line, const char *mark) {
    return g_str_has_prefix(line + strspn(line, " "), mark);
}

/* These each take the lines of one block, and return the line after it. */

static char **append_heading(const Page *page, char **line) {
    size_t level = strspn(*line, "#");
    g_auto(GStrv) folded = fold(page, *line + level, page->columns, true);
    for (char **row = folded; *row; row++) g_string_append_printf(page->out, "%s\n", *row);
    for (size_t i = folded[0] ? width_of(folded[0]) : 0; i > 0; i--)
        g_string_append(page->out, level == 1 ? "═" : "─");
    g_string_append_c(page->out, '\n');
    return line + 1 + (line[1] && !*line[1]);
}

static char **append_code(const Page *page, char **line) {
    bool fenced = starts_with(*line, "```");
    for (line += fenced;
         *line && (fenced ? !starts_with(*line, "```") : strspn(*line, " ") >= CODE_INDENT);
         line++) {
        pad(page->out, fenced && **line ? CODE_INDENT : 0);
        g_string_append_printf(page->out, page->colour ? CODE "%s" PLAIN "\n" : "%s\n", *line);
    }
    return line + (fenced && *line);
}

static char **append_paragraph(const Page *page, char **line) {
    size_t margin = MAX(bullet_length(*line), strspn(*line, " "));
    g_string_append_len(page->out, *line, (gssize)margin);
    g_autoptr(GString) text = g_string_new(*line + margin);
    for (line++; *line && **line && !strchr("#|", **line) && !bullet_length(*line) &&
                 !starts_with(*line, "```");
         line++)
        g_string_append(text_append_space(text), *line + strspn(*line, " "));
    g_auto(GStrv) folded = fold(page, text->str, page->columns - MIN(margin, NARROWEST), false);
    for (char **row = folded; *row; row++) {
        if (row > folded) pad(g_string_append_c(page->out, '\n'), margin);
        g_string_append(page->out, *row);
    }
    g_string_append_c(page->out, '\n');
    return line;
}

/* How wide the column's longest line is, if its cells are folded to `most`. */
static size_t column_width(const Page *page, const GPtrArray *rows, size_t column, size_t most) {
    size_t width = 0;
    for (guint r = 0; r < rows->len; r++) {
        char **cells = rows->pdata[r];
        if (column >= g_strv_length(cells)) continue;
        g_auto(GStrv) lines = fold(page, cells[column], most, false);
        for (char **line = lines; *line; line++) width = MAX(width, width_of(*line));
    }
    return MIN(width, page->columns);
}

/* Each column as wide as its cells, then the widest narrowed until the table fits. None gets
 * narrower than its longest word. */
static void fit_columns(const Page *page, const GPtrArray *rows, size_t *widths, size_t count) {
    g_autofree size_t *least = g_new(size_t, count);
    size_t total = 0;
    for (size_t c = 0; c < count; c++) {
        widths[c] = column_width(page, rows, c, SIZE_MAX);
        least[c] = column_width(page, rows, c, NARROWEST);
        total += widths[c] + (c ? CELL_GAP : 0);
    }
    for (; total > page->columns; total--) {
        size_t *widest = NULL;
        for (size_t c = 0; c < count; c++)
            if (widths[c] > least[c] && (!widest || widths[c] > *widest)) widest = &widths[c];
        if (!widest) return;
        --*widest;
    }
}

static void append_row(const Page *page, char **cells, const size_t *widths, size_t count,
                       bool bold) {
    g_autoptr(GPtrArray) folded = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint height = 0;
    for (size_t c = 0; c < count && cells[c]; c++) {
        g_ptr_array_add(folded, fold(page, cells[c], widths[c], bold));
        height = MAX(height, g_strv_length(folded->pdata[c]));
    }
    for (guint y = 0; y < height; y++) {
        size_t used = 0, start = 0;
        for (guint c = 0; c < folded->len; start += widths[c++] + CELL_GAP) {
            char **pieces = folded->pdata[c];
            if (y >= g_strv_length(pieces)) continue;
            size_t gap = start > used ? start - used : c > 0;
            pad(page->out, gap);
            g_string_append(page->out, pieces[y]);
            used += gap + width_of(pieces[y]);
        }
        g_string_append_c(page->out, '\n');
    }
}

static char **append_table(const Page *page, char **line) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (; *line && **line == '|'; line++) {
        if (!(*line)[strspn(*line, "|-: ")]) continue;
        if (g_str_has_suffix(g_strchomp(*line), "|")) *strrchr(*line, '|') = '\0';
        g_ptr_array_add(rows, g_regex_split_simple("(?<!\\\\)\\|", *line + 1, 0, 0));
    }
    if (rows->len == 0) return line;
    size_t count = g_strv_length(rows->pdata[0]);
    g_autofree size_t *widths = g_new0(size_t, count + 1);
    fit_columns(page, rows, widths, count);
    for (guint r = 0; r < rows->len; r++) append_row(page, rows->pdata[r], widths, count, r == 0);
    return line;
}

void handout_append(GString *out, Str markdown, size_t columns, bool colour) {
    Page page = {out, MAX(columns, 2 * NARROWEST), colour};
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, text_trim(markdown));
    g_auto(GStrv) lines = g_strsplit(safe->str, "\n", -1);
    for (char **line = lines; *line;) {
        if (**line == '#')
            line = append_heading(&page, line);
        else if (**line == '|')
            line = append_table(&page, line);
        else if (starts_with(*line, "```") ||
                 (strspn(*line, " ") >= CODE_INDENT && !bullet_length(*line)))
            line = append_code(&page, line);
        else if (**line)
            line = append_paragraph(&page, line);
        else
            g_string_append_printf(out, "%s\n", *line++);
    }
}
