/* A workspace: a folder with a handout and an answer for each lab of one course. All that is known
 * about a student is in those files. Only a private course needs one more, which says where it is.
 */
#pragma once

#include "lab/course.h"

/* Makes the workspace, if need be, and adds the files that it lacks. It changes no handout and no
 * answer. `course` may be NULL; `seed` is for predict labs. Counts the labs and the files added. */
typedef struct {
    size_t labs, added;
} Furnished;
bool workspace_furnish(const char *workspace, const char *course, uint64_t seed,
                       Furnished *furnished, GError **error);
