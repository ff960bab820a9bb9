#include "base/glob.h"

/* `at` is just inside the bracket, and is left past the set. An unclosed set runs to the end. */
static bool set_matches(Str pattern, size_t *at, char byte) {
    const char *p = pattern.data;
    size_t i = *at;
    bool negated = i < pattern.length && p[i] == '^', found = false;
    for (i += negated; i < pattern.length && p[i] != ']'; i++) {
        if (p[i] == '\\' && i + 1 < pattern.length) {
            found |= p[++i] == byte;
        } else if (i + 2 < pattern.length && p[i + 1] == '-') {
            found |= byte >= MIN(p[i], p[i + 2]) && byte <= MAX(p[i], p[i + 2]);
            i += 2;
        } else {
            found |= p[i] == byte;
        }
    }
    *at = MIN(i + 1, pattern.length);
    return found != negated;
}

/* Matches one byte against the piece of the pattern at `at`, and steps past that piece. */
static bool piece_matches(Str pattern, size_t *at, char byte) {
    char first = pattern.data[(*at)++];
    if (first == '[') return set_matches(pattern, at, byte);
    if (first == '\\' && *at < pattern.length) return pattern.data[(*at)++] == byte;
    return first == '?' || first == byte;
}

bool glob_matches(Str pattern, Str text) {
    /* Only the latest star is ever tried again: it can swallow whatever an earlier one could. */
    size_t at = 0, after_star = 0, star_reach = 0;
    for (size_t i = 0; i < text.length;) {
        if (at < pattern.length && pattern.data[at] == '*') {
            after_star = ++at;
            star_reach = i;
        } else if (at < pattern.length && piece_matches(pattern, &at, text.data[i])) {
            i++;
        } else if (after_star) {
            at = after_star;
            i = ++star_reach;
        } else {
            return false;
        }
    }
    /* In Redis the empty text matches a lone star, but not two. */
    if (text.length == 0) return pattern.length == 0 || str_equal(pattern, STR("*"));
    while (at < pattern.length && pattern.data[at] == '*') at++;
    return at == pattern.length;
}
