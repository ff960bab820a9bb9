/* How often each fault has been tried in each situation (see Spots). A bug hides where the answer
 * seldom goes, so a fault there is worth more than the hundredth one on its main path. */
#pragma once

#include "base/draw.h"
#include "world/fault.h"

enum { TRIED_SLOTS = 1 << 14 };

/* A fault in a situation: by itself, and after the fault that came before it. These are hashes, and
 * two that collide only share a count. */
typedef struct {
    uint16_t alone, in_pair;
} Attempt;

typedef struct {
    uint8_t counts[TRIED_SLOTS];
} Tried;

static inline Attempt attempt_of(const Fault *fault, uint32_t situation, Attempt previous) {
    uint64_t alone = draw_mix((uint64_t)situation << 16 | fault->kind << 8 | fault->anchor);
    return (Attempt){alone % TRIED_SLOTS, draw_mix(alone + previous.alone) % TRIED_SLOTS};
}

/* Lower is rarer. To repeat a pair of faults weighs four times as much as to repeat one. */
static inline unsigned tried_score(const Tried *tried, Attempt attempt) {
    return tried->counts[attempt.alone] + 4U * tried->counts[attempt.in_pair];
}

static inline void tried_add(Tried *tried, Attempt attempt) {
    if (tried->counts[attempt.alone] < UINT8_MAX) tried->counts[attempt.alone]++;
    if (tried->counts[attempt.in_pair] < UINT8_MAX) tried->counts[attempt.in_pair]++;
}
