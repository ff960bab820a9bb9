#include "base/text.h"

#include "base/limits.h"

/* The length of the printable character at the start of `bytes`, or 0. */
static size_t printable(const char *bytes, size_t length) {
    unsigned char first = (unsigned char)bytes[0];
    if (first < 0x80) return first >= 0x20 && first != 0x7f;
    gunichar c = g_utf8_get_char_validated(bytes, (gssize)length);
    return c >= 0xa0 && c <= 0x10ffff ? (size_t)g_utf8_skip[first] : 0;
}

/* Appends the first character, or the first byte escaped, and returns the bytes it used. */
static size_t append_character(GString *out, const char *bytes, size_t length) {
    static const char controls[] = "\n\r\t\a\b", letters[] = "nrtab";
    size_t size = printable(bytes, length);
    for (size_t i = 0; i < size; i++) g_string_append_c(out, bytes[i]);
    if (size) return size;
    const char *control = memchr(controls, bytes[0], sizeof controls - 1);
    if (control)
        g_string_append_printf(out, "\\%c", letters[control - controls]);
    else
        g_string_append_printf(out, "\\x%02x", (unsigned char)bytes[0]);
    return 1;
}

void text_append_quoted(GString *out, Str bytes) {
    g_string_append_c(out, '"');
    for (size_t i = 0; i < bytes.length;) {
        if (bytes.data[i] == '"' || bytes.data[i] == '\\') g_string_append_c(out, '\\');
        i += append_character(out, bytes.data + i, bytes.length - i);
    }
    g_string_append_c(out, '"');
}

void text_append_word(GString *out, Str word) {
    bool bare = word.length > 0 && !str_equal(word, STR("#"));
    for (size_t i = 0, size; bare && i < word.length; i += size) {
        size = printable(word.data + i, word.length - i);
        bare = size > 0 && !strchr(" \"'", word.data[i]);
    }
    if (bare)
        g_string_append_len(out, word.data, (gssize)word.length);
    else
        text_append_quoted(out, word);
}

void text_append_words(GString *out, const Str *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i) g_string_append_c(out, ' ');
        text_append_word(out, words[i]);
    }
}

void text_append_safe(GString *out, Str bytes) {
    for (size_t i = 0; i < bytes.length;) {
        if (bytes.data[i] == '\n' || bytes.data[i] == '\t')
            g_string_append_c(out, bytes.data[i++]);
        else
            i += append_character(out, bytes.data + i, bytes.length - i);
    }
}

void text_append_short(GString *out, Str bytes, size_t most) {
    size_t characters = 0, cut = out->len;
    for (size_t i = 0; i < bytes.length && characters <= most;) {
        size_t before = out->len;
        i += append_character(out, bytes.data + i, bytes.length - i);
        characters += out->str[before] == '\\' ? out->len - before : 1;
        if (characters + 3 <= most) cut = out->len;
    }
    if (characters > most) g_string_append(g_string_truncate(out, cut), "...");
}

void text_append_shell_word(GString *out, const char *word) {
    bool is_plain = *word != '\0';
    for (const char *at = word; *at; at++)
        is_plain &= g_ascii_isalnum(*at) || strchr("-_./", *at) || (unsigned char)*at >= 0x80;
    g_autofree char *quoted = g_shell_quote(word);
    text_append_safe(g_string_append_c(out, ' '), str_of(is_plain ? word : quoted));
}

void text_append_argument(GString *out, const char *argument) {
    g_autofree char *path = g_strconcat(argument[0] == '-' ? "./" : "", argument, NULL);
    text_append_shell_word(out, path);
}

size_t text_columns(Str text) {
    size_t columns = 0;
    for (const char *at = text.data; at < text.data + text.length; at = g_utf8_next_char(at))
        columns += (unsigned char)*at >= 0x80 && g_unichar_iswide(g_utf8_get_char(at)) ? 2 : 1;
    return columns;
}

GString *text_append_space(GString *out) {
    const char *at = g_utf8_find_prev_char(out->str, out->str + out->len);
    gunichar last = at ? g_utf8_get_char_validated(at, -1) : 0;
    bool has_room = g_unichar_validate(last) && g_unichar_iswide(last) && g_unichar_ispunct(last);
    return has_room ? out : g_string_append_c(out, ' ');
}

Str text_trim(Str text) {
    while (text.length && g_ascii_isspace(text.data[0]))
        text = (Str){text.data + 1, text.length - 1};
    while (text.length && g_ascii_isspace(text.data[text.length - 1])) text.length--;
    return text;
}

static const struct {
    const char *name;
    int64_t ms;
} units[] = {{"h", 3600000}, {"m", 60000}, {"s", 1000}, {"ms", 1}, {"", 1}};

bool text_to_duration(Str text, int64_t *ms) {
    size_t i = text.length && (text.data[0] == '-' || text.data[0] == '+'), digits = 0;
    int64_t number = 0, scale = 1;
    for (bool point = false; i < text.length && digits < 18; i++) {
        if (text.data[i] == '.' && !point) {
            point = true;
            continue;
        }
        if (!g_ascii_isdigit(text.data[i])) break;
        number = number * 10 + (text.data[i] - '0');
        scale *= point ? 10 : 1;
        digits++;
    }
    for (size_t u = 0; digits && u < G_N_ELEMENTS(units); u++) {
        if (text.length - i != strlen(units[u].name) ||
            g_ascii_strncasecmp(text.data + i, units[u].name, text.length - i) != 0)
            continue;
        if (__builtin_mul_overflow(number, units[u].ms, &number) || number % scale) return false;
        *ms = (text.data[0] == '-' ? -number : number) / scale;
        return number / scale <= LIMIT_DURATION_MS;
    }
    return false;
}

void text_append_duration(GString *out, int64_t ms) {
    size_t u = ms == 0 ? 3 : 0;
    while (ms % units[u].ms) u++;
    g_string_append_printf(out, "%" G_GINT64_FORMAT "%s", ms / units[u].ms, units[u].name);
}

enum { NEAREST_MAX = 40 };

/* Letters to add, drop, change or swap with their neighbour, to turn `a` into `b`. */
static size_t edits_between(const char *a, size_t rows, const char *b, size_t columns) {
    size_t cost[NEAREST_MAX + 1][NEAREST_MAX + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            cost[i][j] = MIN(cost[i - 1][j - 1] + differ, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

const char *text_nearest(const char *typed, const char *const *candidates) {
    const char *nearest = NULL;
    size_t length = strlen(typed), fewest = 2 + length / 5;
    for (; length <= NEAREST_MAX && *candidates; candidates++) {
        size_t edits = edits_between(typed, length, *candidates, strnlen(*candidates, NEAREST_MAX));
        if (edits >= fewest) continue;
        fewest = edits;
        nearest = *candidates;
    }
    return nearest;
}
