/* Splitting a typed line into the words of a command, with redis-cli's quoting. */
#pragma once

#include "base/str.h"

/* Reusable: each split replaces the last one's words. */
typedef struct {
    Str *items;
    size_t count, capacity;
    GString *bytes;
} Words;

/* Returns NULL, or what is wrong with the line. With `comments`, a bare # ends it. */
const char *words_split(Words *words, Str line, bool comments);
/* Empties the words, and makes room for all their bytes at once so that those never move. */
char *words_begin(Words *words, size_t bytes);

static inline void words_add(Words *words, Str word) {
    if (G_UNLIKELY(words->count == words->capacity)) {
        words->capacity = MAX(16, 2 * words->capacity);
        words->items = g_renew(Str, words->items, words->capacity);
    }
    words->items[words->count++] = word;
}

/* Replaces the words by copies of these. */
void words_copy(Words *words, const Str *items, size_t count);
void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)
