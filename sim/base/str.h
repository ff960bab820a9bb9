/* A run of bytes that someone else owns. Keys, fields and the words of a command are all Str: they
 * may hold any byte and need not end in a NUL. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/bytes.h"

typedef struct {
    const char *data;
    size_t length;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* For printf's "%.*s". */
#define STR_ARG(s) (int)(s).length, (s).data
/* Room for any 64-bit integer in decimal, with its sign. */
#define INT_TEXT_MAX 21

static inline Str str_of(const char *text) {
    return (Str){text, strlen(text)};
}

static inline Str str_of_buffer(const GString *buffer) {
    return (Str){buffer->str, buffer->len};
}

static inline Str str_of_bytes(GBytes *bytes) {
    size_t length;
    const char *data = g_bytes_get_data(bytes, &length);
    return (Str){length ? data : "", length};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length && bytes_equal(a.data, b.data, a.length);
}

#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Whether `word`, put in capitals, is `capitals`, which is just as long. */
bool str_capitalises_to(Str word, const char *capitals);

/* Whether `word` is `keyword` in any case. The keyword is written in capitals. Inlined, the test
 * for a literal comes down to comparing two or three numbers. */
static ALWAYS_INLINE bool str_is_keyword(Str word, Str keyword) {
    return word.length == keyword.length && (bytes_equal(word.data, keyword.data, keyword.length) ||
                                             str_capitalises_to(word, keyword.data));
}

static ALWAYS_INLINE bool str_is(Str word, const char *keyword) {
    return str_is_keyword(word, (Str){keyword, strlen(keyword)});
}

/* Byte order, a prefix first. */
int str_compare(Str a, Str b);

/* The same on every machine and in every release: replay tokens depend on it. */
uint64_t str_hash(Str s);

/* A copy in one block, NUL-terminated, to be released with g_free. */
Str *str_new(Str s);

/* A copy at `room`, which is usually just behind the struct that will own it. */
static inline Str str_place(void *room, Str s) {
    if (s.length) memcpy(room, s.data, s.length);
    return (Str){room, s.length};
}

/* For GLib containers whose keys are Str *. */
guint str_key_hash(gconstpointer key);
gboolean str_key_equal(gconstpointer a, gconstpointer b);
gint str_key_compare(gconstpointer a, gconstpointer b, gpointer unused);

/* Redis's integers: decimal, within 64 bits, with no blank, plus sign or leading zero. */
bool str_to_int(Str s, int64_t *value);

/* Write the decimal digits, with no NUL, and return how many bytes that took. */
size_t uint_to_text(uint64_t value, char *text);
size_t int_to_text(int64_t value, char *text);

/* Lengthens the buffer by `length` bytes and returns them, for the caller to fill. Unlike
 * g_string_append it is inline and leaves no closing NUL. */
static inline char *buffer_extend(GString *buffer, size_t length) {
    size_t start = buffer->len;
    if (G_UNLIKELY(start + length >= buffer->allocated_len))
        g_string_set_size(buffer, start + length);
    buffer->len = start + length;
    return buffer->str + start;
}

static inline void buffer_add(GString *buffer, const void *bytes, size_t length) {
    if (length) memcpy(buffer_extend(buffer, length), bytes, length);
}
