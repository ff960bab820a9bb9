/* A workspace: a folder with a handout and an answer for each lab of one course. All that is known
 * about a student is in those files. Only a private course needs one more, which says where it is.
 */
#pragma once

#include "lab/course.h"

typedef struct {
    size_t labs, added; /* labs in the course, and files added */
    GString *warnings;  /* the caller's; it gets a line for each file that could not be added */
} WorkspaceChanges;

/* Makes the workspace, if need be, and adds the files that it lacks. It changes no handout and no
 * answer. `course` may be NULL; `seed` is for predict labs. `suffix` is that of the code labs'
 * answers; if it is NULL, those that are missing are added in the workspace's own language. */
bool workspace_complete(const char *workspace, const char *course, const char *suffix,
                        uint64_t seed, WorkspaceChanges *changes, GError **error);
