/* A predict lab: the answer is the problem's transcript, with the replies that the student
 * expects. */
#pragma once

#include "lab/run.h"

/* Plays the answer, whose commands must be those of its seed's problem, and fails each check that
 * has a wrong prediction. */
void predict_mark(const Playing *playing);

/* Reads the line "# seed: N". False, with no change, if the answer has none. */
bool predict_read_seed(const Source *answer, uint64_t *seed);
/* The seed of the starter that this answer began as. Only a predict lab's depends on it. */
uint64_t predict_starter_seed(const Source *answer);
