/* Choosing, from all the steps of a run, the few that explain something. */
#pragma once

#include "lab/entry_name.h"
#include "lab/run.h"

/* The Steps, in order, that lead to the failure: at most 15. NULL stands for the run's error. */
GPtrArray *explain_failure(const Run *run, const Failure *failure);

/* Every Step in one entry's life: what was done to it and to its stream, the work on its job, and
 * the faults that struck whoever had it. The name must have its key. */
GPtrArray *explain_entry(const Run *run, EntryName entry);
