/* After its scripted schedules, a code lab is searched in a row of trials, each of a dozen
 * schedules or fewer. What a trial plays depends only on its number and on the Survey, never on the
 * trials before it, so that several cores can make them at once. */
#pragma once

#include "explore/explorer.h"
#include "explore/placement.h"

enum { SCHEDULES_PER_TRIAL = 12 };

/* What the first runs showed of an answer. */
typedef struct {
    Places *plain;       /* of the plain setting with no fault */
    size_t plain_effort; /* what that run took */
    GArray *singles;     /* the placements of one fault in it, the most telling first */
    size_t *costs;       /* for each range: the effort of its top, in plain runs */
} Survey;

/* Plays the plain setting. False if that ended in an error. */
bool survey_plain(Survey *survey, Explorer *explorer);
/* Plays the ends of the range with this index, but at most `room` schedules. */
void survey_range(Survey *survey, Explorer *explorer, guint index, size_t room);
void survey_clear(Survey *survey);

/* Plays at least one schedule, and at most `room`. */
void trial_make(Explorer *explorer, const Survey *survey, size_t number, size_t room);
