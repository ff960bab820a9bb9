/* The search for a schedule that an answer does not survive: the story and the lab's directed
 * schedules, then each placement of one fault, then several faults on other seeds. */
#pragma once

#include "explore/verdict.h"

/* The first schedule on which a check failed. */
typedef struct {
    Schedule *schedule; /* NULL if there was none */
    size_t number;
    Run *run; /* kept only if it ended in an error */
} Finding;

/* Fills in the verdict's counts, and a Finding for each check. It stops at the first run that ends
 * in an error, and fails if that error is not the answer's. */
bool explore(Verdict *verdict, size_t budget, Finding *findings, GError **error);
