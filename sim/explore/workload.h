/* Choosing the sizes and times of a schedule from the ranges that its lab declares. */
#pragma once

#include "explore/dice.h"
#include "lab/bounds.h"

/* How many ends a range has: two, or one for each of its choices. The last is its top. */
size_t workload_ends(const Range *range);
void workload_set_end(Schedule *schedule, const Range *range, size_t end);

/* Gives some of the ranges a drawn value. `costs` says, for each range, how many times the usual
 * effort its top took this answer: the upper part of a costly range is drawn less often. */
void workload_draw(Schedule *schedule, const Bounds *bounds, const size_t *costs, Dice *dice);

/* The most jobs, with the least of whatever each job draws: all at once. */
void workload_crowd(Schedule *schedule, const Bounds *bounds);

/* Sets a field of the `run` table. It takes the value. */
void workload_set(Schedule *schedule, const char *name, json_t *value);
