#include "transcript/lookalike.h"

#include "base/say.h"

enum { FULL_WIDTH_SPACE = 0x3000, FULL_WIDTH_OFFSET = 0xfee0 };

static bool is_invisible(gunichar c) {
    return c == 0x200b || c == 0x2060 || c == 0xfeff;
}

static bool is_curly_quote(gunichar c) {
    return (c >= 0x2018 && c <= 0x201f) || c == 0xff02 || c == 0xff07;
}

/* The ASCII character that `c` passes for, or `c` itself. */
static gunichar fold(gunichar c) {
    if (c >= 0xff01 && c <= 0xff5e) return c - FULL_WIDTH_OFFSET;
    return (c >= 0x2010 && c <= 0x2015) || c == 0x2212 ? '-' : c;
}

Str lookalike_skip_blanks(Str text) {
    const char *at = text.data, *end = at + text.length;
    for (; at < end && !g_ascii_isgraph(*at); at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!g_unichar_isspace(c) && !is_invisible(c)) break;
    }
    return (Str){at, (size_t)(end - at)};
}

/* Whether an unquoted word is a command's name, an ID or a symbol in disguise. */
static bool is_disguised(Str word, bool is_name) {
    bool folded = false;
    for (const char *at = word.data; at < word.data + word.length; at = g_utf8_next_char(at)) {
        gunichar c = fold(g_utf8_get_char(at));
        if (c >= 0x80 || !(is_name || strchr("0123456789*>$-+~=(", (int)c))) return false;
        folded |= (unsigned char)*at >= 0x80;
    }
    return folded;
}

/* Copies one word, and leaves `at` on the blank that ends it. */
static void copy_word(const char **at, const char *end, GString *plain) {
    char quote = 0;
    for (bool escaped = false; *at < end; *at = g_utf8_next_char(*at)) {
        gunichar c = g_utf8_get_char(*at);
        if (!quote && g_unichar_isspace(c)) return;
        if (quote || !is_invisible(c)) g_string_append_unichar(plain, c);
        if (!escaped && (c == '"' || c == '\'') && (!quote || quote == **at))
            quote = (char)(quote ^ **at);
        escaped = quote && !escaped && c == '\\';
    }
}

const char *lookalike_mend(Str command, GString *plain) {
    const char *at = command.data, *end = at + command.length;
    g_string_truncate(plain, 0);
    while ((at = lookalike_skip_blanks((Str){at, (size_t)(end - at)}).data) < end) {
        if (plain->len) g_string_append_c(plain, ' ');
        size_t start = plain->len;
        copy_word(&at, end, plain);
        Str word = {plain->str + start, plain->len - start};
        if (str_equal(word, STR("#")) || str_equal(word, STR("＃"))) {
            g_string_append_c(g_string_truncate(plain, start), '#');
            Str comment = lookalike_skip_blanks((Str){at, (size_t)(end - at)});
            if (comment.length) g_string_append_printf(plain, " %.*s", STR_ARG(comment));
            break;
        }
        if (is_curly_quote(g_utf8_get_char(word.data)))
            return SENTENCE(
                "a word starts with a curly (\"smart\") quote, which Redis does not take for "
                "a quote. Type straight ones: \"like this\"");
        if (is_disguised(word, start == 0))
            return SENTENCE(
                "a full-width character or a long dash stands where Redis wants a plain one. "
                "Type it again in ASCII or, if it is data, put it in \"straight quotes\"");
        if (end - at > 3 && g_utf8_get_char(at) == FULL_WIDTH_SPACE && (at[-1] & at[3] & 0x80))
            return SENTENCE("a full-width space could be part of a word or the end of it. Type an "
                            "ordinary space, or put the word in \"straight quotes\"");
    }
    return NULL;
}
