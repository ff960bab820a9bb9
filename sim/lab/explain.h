/* Choosing, from all the steps of a run, the few that explain something. */
#pragma once

#include "lab/run.h"

/* The Steps, in order, that lead to the failure: at most 15. NULL stands for the run's error. */
GPtrArray *explain_failure(const Run *run, const Failure *failure);

/* Every Step in one entry's life: what was done to it, the work on its job, and the faults that
 * struck whoever had it. */
GPtrArray *explain_entry(const Run *run, StreamId id);
