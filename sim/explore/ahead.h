/* Making trials ahead of their turn, on all cores.
 *
 * Nearly every trial finds nothing new, and all that the search needs of such a trial is what it
 * played. Those that do find something are made again, in their turn, by the search itself. So the
 * number of cores changes no verdict. */
#pragma once

#include "explore/trial.h"

typedef struct {
    bool is_routine; /* it was made, and no check failed that had not failed before */
    Played played;
    Attempts attempts;
} TrialReport;

/* Reports on `count` trials from `first` on, for the caller to free, or NULL if one core would be
 * as quick. It begins no more once one has news, or once they have taken about `most_effort`. */
TrialReport *ahead_make(const Explorer *explorer, const Survey *survey, const Tried *tried,
                        size_t first, size_t count, size_t most_effort);
