/* Users' bytes as text that is safe to show: valid UTF-8 with no control character that a terminal
 * would obey. Also durations, as people write them. */
#pragma once

#include "base/str.h"

/* In double quotes, as redis-cli quotes, except that well-formed UTF-8 stays readable. */
void text_append_quoted(GString *out, Str bytes);

/* As one word of a command: quoted only if it could not be read back otherwise. */
void text_append_word(GString *out, Str word);
void text_append_words(GString *out, const Str *words, size_t count);

/* As it is, line breaks and tabs included, but with \xNN for what is not safe. */
void text_append_safe(GString *out, Str bytes);

/* Safe, on one line, and cut with "..." to at most `most` characters. */
void text_append_short(GString *out, Str bytes, size_t most);

/* A space, then a path or a name as an argument that a shell will read back. */
void text_append_argument(GString *out, const char *argument);
/* The same for any word, which may be an option. */
void text_append_shell_word(GString *out, const char *word);

/* How many terminal columns safe text takes: two for a Chinese character. */
size_t text_columns(Str text);

/* Adds the space that comes before another sentence, unless Chinese punctuation has brought its
 * own. Returns `out`. */
GString *text_append_space(GString *out);

Str text_trim(Str text);

/* "250", "250ms", "5s", "1.5s", "2m" or "1h", with an optional sign. */
bool text_to_duration(Str text, int64_t *ms);
/* The shortest form that text_to_duration reads back: "5s", "4900ms". */
void text_append_duration(GString *out, int64_t ms);

/* The candidate that `typed` is most likely a misspelling of, or NULL. The list ends in NULL. */
const char *text_nearest(const char *typed, const char *const *candidates);
