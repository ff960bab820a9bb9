/* Which of a verdict's failures to show first. */
#pragma once

#include "explore/verdict.h"

/* The failure that is nearest to the cause, or NULL if the answer passes. */
const Result *telling_failure(const Verdict *verdict);
