/* The explorer's choices: a row of draws that depends only on where it began. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/draw.h"

typedef struct {
    uint64_t state;
} Dice;

static inline uint64_t dice_roll(Dice *dice) {
    return dice->state = draw_mix(dice->state);
}

/* From 0 to count - 1. */
static inline unsigned dice_below(Dice *dice, size_t count) {
    g_assert(count > 0);
    return (unsigned)(dice_roll(dice) % count);
}

static inline bool dice_chance(Dice *dice, unsigned percent) {
    return dice_below(dice, 100) < percent;
}

/* From `least` to `most`. Bugs gather at the ends of a range, and most of all at its top. */
static inline int64_t dice_within(Dice *dice, int64_t least, int64_t most) {
    return dice_chance(dice, 25) ? most : draw_favouring_ends(dice_roll(dice), least, most);
}
