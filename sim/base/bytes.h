/* memcmp and memcpy for the words of commands, most of which are so short that calling the library
 * takes longer than the work. A piece of fixed size takes one machine instruction, and two pieces,
 * the first and the last, cover anything up to twice that size. With no bytes, a pointer may be
 * NULL. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool ends_equal(const char *a, const char *b, size_t length, size_t piece) {
    size_t last = length - piece;
    return memcmp(a, b, piece) == 0 && memcmp(a + last, b + last, piece) == 0;
}

static inline bool bytes_equal(const char *a, const char *b, size_t length) {
    if (length > 16) return memcmp(a, b, length) == 0;
    if (length >= 8) return ends_equal(a, b, length, 8);
    if (length >= 4) return ends_equal(a, b, length, 4);
    if (length >= 2) return ends_equal(a, b, length, 2);
    return length == 0 || *a == *b;
}

static inline void copy_ends(char *to, const char *from, size_t length, size_t piece) {
    size_t last = length - piece;
    memcpy(to, from, piece);
    memcpy(to + last, from + last, piece);
}

static inline void bytes_copy(char *to, const char *from, size_t length) {
    if (length > 16)
        memcpy(to, from, length);
    else if (length >= 8)
        copy_ends(to, from, length, 8);
    else if (length >= 4)
        copy_ends(to, from, length, 4);
    else if (length >= 2)
        copy_ends(to, from, length, 2);
    else if (length == 1)
        *to = *from;
}
