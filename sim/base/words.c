#include "base/words.h"

#include "base/say.h"

/* What the backslash before `*at` stands for inside double quotes. */
static char unescape(const char **at, const char *end) {
    static const char letters[] = "nrtab", controls[] = "\n\r\t\a\b";
    const char *p = *at;
    if (*p == 'x' && end - p > 2 && g_ascii_isxdigit(p[1]) && g_ascii_isxdigit(p[2])) {
        *at += 3;
        return (char)(g_ascii_xdigit_value(p[1]) * 16 + g_ascii_xdigit_value(p[2]));
    }
    *at += 1;
    const char *letter = memchr(letters, *p, sizeof letters - 1);
    return *(letter ? &controls[letter - letters] : p);
}

/* Copies from an opening quote to its partner. */
static const char *copy_quoted(const char **at, const char *end, char **out) {
    char quote = *(*at)++;
    while (*at < end && **at != quote) {
        char c = *(*at)++;
        if (c == '\\' && *at < end && (quote == '"' || **at == '\'')) c = unescape(at, end);
        *(*out)++ = c;
    }
    if (*at == end) return SENTENCE("unbalanced quote: it is opened and never closed");
    if (++*at < end && !g_ascii_isspace(**at))
        return SENTENCE("unbalanced quote: a space must follow the closing quote");
    return NULL;
}

char *words_begin(Words *words, size_t bytes) {
    if (!words->bytes) words->bytes = g_string_sized_new(MAX(bytes, 500));
    words->count = words->bytes->len = 0;
    return buffer_extend(words->bytes, bytes);
}

size_t words_size(const Str *items, size_t count) {
    size_t bytes = count * sizeof *items;
    for (size_t i = 0; i < count; i++) bytes += items[i].length;
    return bytes;
}

Str *words_place(void *room, const Str *items, size_t count) {
    Str *copies = room;
    char *bytes = (char *)(copies + count);
    for (size_t i = 0; i < count; bytes += copies[i++].length) {
        copies[i] = (Str){bytes, items[i].length};
        bytes_copy(bytes, items[i].data, items[i].length);
    }
    return copies;
}

const char *words_split(Words *words, Str line, bool comments) {
    char *out = words_begin(words, line.length); /* no word is longer than it was typed */
    const char *at = line.data, *end = at + line.length;
    for (;;) {
        while (at < end && g_ascii_isspace(*at)) at++;
        if (at == end) return NULL;
        if (comments && *at == '#' && (at + 1 == end || g_ascii_isspace(at[1]))) return NULL;
        char *start = out;
        while (at < end && !g_ascii_isspace(*at)) {
            const char *problem = NULL;
            if (*at == '"' || *at == '\'')
                problem = copy_quoted(&at, end, &out);
            else
                *out++ = *at++;
            if (problem) return problem;
        }
        words_add(words, (Str){start, (size_t)(out - start)});
    }
}

void words_clear(Words *words) {
    g_free(words->items);
    if (words->bytes) g_string_free(words->bytes, TRUE);
    *words = (Words){0};
}
