/* The labs whose answer is not code: type, predict and break. play.c calls on these. An answer that
 * cannot be used is the run's error, with STATUS_WRONG. */
#pragma once

#include "lab/code.h"

/* typed.c: ends the lab's own actors, and plays the student's commands on what they have set up. */
bool typed_play(Stage *stage, const Source *answer, const RunOptions *options, Run *run);

/* predict.c: plays the answer, whose commands must be those of its seed's problem, and fails each
 * check that has a wrong prediction. */
void predict_play(const Target *target, const RunOptions *options, Run *run);
/* Reads the line "# seed: N". False, with no change, if the answer has none. */
bool predict_read_seed(const Source *answer, uint64_t *seed);

/* sections.c: a break lab has a setting, and its answer a section, for each of its own checks. */
static inline size_t section_check(const Lab *lab, const Schedule *schedule) {
    return lab->code->own_checks + MAX(schedule->setting, SETTING_DIRECTED) - SETTING_DIRECTED;
}
/* The setting of the last section that has faults: the one being worked on. */
uint32_t sections_latest(const Target *target);
/* Adds the faults of the schedule's section to the run's plan. */
bool sections_plan(const Target *target, const Schedule *schedule, Run *run);
/* Adds to the failure, if there is one, what the student should know about those faults. */
void sections_explain(const Target *target, const Schedule *schedule, Run *run);

/* answer.c: sets the run's error at a line of the answer, and returns false. */
#define answer_refuse(run, answer, line, ...)                                                      \
    answer_blame(run, answer, line, SENTENCE_AND_PLACES(__VA_ARGS__))
bool answer_blame(Run *run, const Source *answer, int line, const char *sentence,
                  const Place *places);
/* Plays an answer that is a transcript. */
bool answer_play(const Source *answer, const RunOptions *options, Run *run);
