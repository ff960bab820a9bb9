/* Making the students' edition of a course. docs/teachers.md says what it keeps secret, and what it
 * cannot. */
#pragma once

#include "base/status.h"

typedef struct {
    bool has_hints;      /* if not, each lab gives all but its last, which is nearly the answer */
    guint hints;         /* how many each lab gives */
    bool with_solutions; /* each lab keeps its SOLUTION.md and its solutions/ */
} PackOptions;

/* Makes the folder `out`, whole or not at all, from the labs in these folders. `out` must be new or
 * empty. `report` gets a line for each lab. */
bool pack_make(char **folders, const char *out, PackOptions options, GString *report,
               GError **error);
