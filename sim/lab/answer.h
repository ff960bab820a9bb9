/* What the answers that are not programs have in common. One that cannot be used is the run's
 * error, with STATUS_WRONG. */
#pragma once

#include "lab/run.h"

/* Sets the run's error at a line of the answer, and returns false. */
#define answer_refuse(run, answer, line, ...)                                                      \
    answer_blame(run, answer, line, SENTENCE_AND_PLACES(__VA_ARGS__))
bool answer_blame(Run *run, const Source *answer, int line, const char *sentence,
                  const Place *places);

/* Plays an answer that is a transcript. */
bool answer_play(const Source *answer, const RunOptions *options, Run *run);
