/* Random numbers with no state. A draw is a hash of the seed, what it is for, and which one it is,
 * so one more draw for one purpose never shifts those for another. Replay tokens depend on these
 * values: they must never change. */
#pragma once

#include <stdint.h>

static inline uint64_t draw_mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15; /* SplitMix64 */
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

/* `purpose` is the str_hash of a name, or of several combined. */
static inline uint64_t draw(uint64_t seed, uint64_t purpose, uint64_t ordinal) {
    return draw_mix(draw_mix(draw_mix(seed) ^ purpose) ^ ordinal);
}

/* Spreads a draw over low..high, both included. */
static inline int64_t draw_between(uint64_t drawn, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span ? drawn % span : drawn));
}
