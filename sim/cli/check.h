/* What `streamlab check` shares with its --watch. */
#pragma once

#include "explore/verdict.h"

typedef struct {
    uint64_t seed, schedules;
    bool shows_all; /* every failure, and not only the most telling */
} CheckOptions;

/* The verdict on the target, which is remembered for the overview. */
Verdict *check_target(Target *target, CheckOptions options, GError **error);
void check_print(const Verdict *verdict, bool all);

/* Checks at each save. With `file` it stays on that; otherwise it follows the student through the
 * workspace, from `lab` or else the first that is not passed, until all are. */
Status check_watch(const char *lab, const char *file, CheckOptions options, GError **error);

/* The standings, or an error if the current folder is not a workspace. */
GArray *check_workspace_standings(CheckOptions options, GError **error);
