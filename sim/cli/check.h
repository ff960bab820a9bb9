/* What `streamlab check` shares with its --watch. */
#pragma once

#include <jansson.h>

#include "base/status.h"
#include "base/str.h"

typedef struct {
    uint64_t seed, schedules;
} CheckOptions;

/* Prints the verdict on the file, by default the workspace's answer; or adds it to the array
 * `json`, unless that is NULL. */
Status check_answer(const char *lab, const char *file, CheckOptions options, json_t *json,
                    GError **error);

/* Checks at each save. With `file` it stays on that; otherwise it follows the student through the
 * workspace, from `lab` or else the first that is not passed, until all are. */
Status check_watch(const char *lab, const char *file, CheckOptions options, GError **error);

/* The standings, or an error if the current folder is not a workspace. */
GArray *check_workspace_standings(CheckOptions options, GError **error);
