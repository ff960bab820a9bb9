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

/* Adds `count` words, for the caller to fill in. */
static inline Str *words_extend(Words *words, size_t count) {
    words->count += count;
    if (G_UNLIKELY(words->count > words->capacity)) {
        words->capacity = MAX(16, 2 * words->count);
        words->items = g_renew(Str, words->items, words->capacity);
    }
    return words->items + words->count - count;
}

static inline void words_add(Words *words, Str word) {
    *words_extend(words, 1) = word;
}

/* How much room a copy of these takes; and the copy, which is the Strs and then all their bytes. */
size_t words_size(const Str *items, size_t count);
Str *words_place(void *room, const Str *items, size_t count);

void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)
