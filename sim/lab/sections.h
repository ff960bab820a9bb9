/* A break lab: the answer is a list of faults under each "[check]", and each section is one run of
 * the given code. */
#pragma once

#include "lab/run.h"

/* The setting of the last section that has faults: the one being worked on. */
uint32_t sections_latest(const Target *target);
/* Adds the faults of the schedule's section to the run's plan. */
bool sections_plan(const Playing *playing);
/* Adds to the failure, if there is one, what the student should know about those faults. */
void sections_explain(const Playing *playing);
