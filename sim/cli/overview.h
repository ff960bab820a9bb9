/* The course at a glance, for bare `streamlab` and for checking a whole workspace. */
#pragma once

#include "workspace/progress.h"

/* A line for each lab, then how many are passed. */
void overview_append_table(GString *out, const GArray *standings);

/* What to do about this lab; NULL means that the course is finished. */
void overview_append_next(GString *out, const Standing *next);
