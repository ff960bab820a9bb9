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

/* The same, where the ends matter most: each of them comes a quarter of the time, and otherwise a
 * small distance from `low` is as likely as a large one. */
static inline int64_t draw_favouring_ends(uint64_t drawn, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low, more = draw_mix(drawn);
    if (drawn % 4 < 2) return drawn % 4 ? high : low;
    uint64_t bits = 1;
    while (bits < 64 && span >> bits) bits++;
    if (drawn % 4 == 2) span >>= drawn / 4 % bits;
    return draw_between(more, low, (int64_t)((uint64_t)low + span));
}
