/* The search for a schedule that an answer does not survive, and the rule for when it ends.
 * docs/faults.md says what it plays, and in which order. */
#pragma once

#include "explore/explorer.h"

typedef struct {
    size_t schedules; /* how many to play, or 0 for the default */
    /* For each check, whether the search is over once that one has failed. May be NULL. */
    const bool *suffices;
} SearchOptions;

typedef struct {
    bool is_cut_short; /* it gave up on a failing answer, so a check that held might not have */
    size_t singles;    /* how many placements of one fault there are */
} SearchEnd;

/* Fills in the explorer, which must have its target, its seed and room for its findings. */
SearchEnd explore(Explorer *explorer, SearchOptions options);
