/* The first runs of a search, and what they show of an answer: where faults can go, which of them
 * make it do something new, and which workloads it finds costly. */
#pragma once

#include "explore/branch.h"
#include "explore/explorer.h"

/* One placement of one fault in the plain run. */
typedef struct {
    const AllowedFault *allowed;
    guint spot;
    guint rank; /* how many spots before it have the same fault on the same sort of action */
    guint news; /* how many situations it led to that the plain run lacks; known only for rank 0 */
} Single;

typedef struct {
    Spots *plain;        /* of the plain setting with no fault */
    size_t plain_effort; /* what that run took */
    GArray *singles;     /* of Single, by rank */
    guint singles_played;
    /* Of Single: those that led to a situation which the plain run lacks. The one that led to the
     * most, for each kind of fault, comes first. */
    GArray *revealing;
    size_t *costs; /* for each range: the effort of its top, in plain runs */
} Survey;

/* Plays the plain setting. False if that ended in an error. */
bool survey_plain(Survey *survey, Explorer *explorer);
/* Plays the ends of the range with this index, but at most `room` schedules. */
void survey_range(Survey *survey, Explorer *explorer, guint index, size_t room);
/* Plays the next single of rank 0. False if there is none left. */
bool survey_next_single(Survey *survey, Explorer *explorer);
void survey_clear(Survey *survey);

Run *survey_try_single(const Survey *survey, Explorer *explorer, guint index);
