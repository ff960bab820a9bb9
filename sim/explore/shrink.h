/* Making a failing schedule small: fewer faults, fewer jobs, earlier faults. */
#pragma once

#include "lab/run.h"

/* Replaces *schedule by the smallest that it finds to fail the same check, and returns its run. */
Run *shrink(Target *target, Schedule **schedule, size_t check);
