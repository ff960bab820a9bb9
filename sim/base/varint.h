/* Whole numbers in as few bytes as they need: seven bits a byte, the lowest first. The top bit of a
 * byte says that another follows. Replay tokens depend on this format. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { VARINT_MAX_BYTES = 10 };

/* Writes the number, and returns where it ends. */
static inline uint8_t *varint_put(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

/* Reads a number and moves past it. Bytes from outside must pass varint_is_whole first. */
static inline uint64_t varint_take(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

/* Whether these bytes begin with a complete number. */
static inline bool varint_is_whole(const uint8_t *at, size_t length) {
    for (size_t i = 0; i < length && i < VARINT_MAX_BYTES; i++)
        if (at[i] < 0x80) return true;
    return false;
}
