/* After its survey, a code lab is searched in a row of trials, each of a dozen schedules or fewer.
 * What a trial plays depends only on its number, the survey and `tried`, never on the trial before
 * it, so that several cores can make them at once. */
#pragma once

#include "explore/survey.h"

enum { SCHEDULES_PER_TRIAL = 12 };

/* What a trial adds to `tried`. */
typedef struct {
    size_t count;
    Attempt attempts[SCHEDULES_PER_TRIAL];
} Attempts;

/* Plays at least one schedule, and at most `room`. */
Attempts trial_make(Explorer *explorer, const Survey *survey, const Tried *tried, size_t number,
                    size_t room);
