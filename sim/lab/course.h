/* Which course a workspace is for. */
#pragma once

#include "base/status.h"

#define WORKSPACE_COURSE_FILE "streamlab.course"

/* The folders of the labs of its course, which is the built-in one unless it names another. */
char **workspace_labs(const char *workspace, GError **error);
