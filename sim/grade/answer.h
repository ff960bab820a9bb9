/* Which of a student's files is the answer to a lab. An untouched starter and another lab's file
 * are put aside first. Where what is left is not plain, nothing is guessed. */
#pragma once

#include "grade/assignment.h"
#include "grade/listing.h"
#include "report/gradebook.h"

/* A file to check. */
typedef struct {
    char *path;         /* as the student named it */
    const char *suffix; /* which says its language */
    GBytes *bytes;
    GHashTable *modules; /* what a Python file may import (grade/modules.h), or NULL */
    bool maybe_prose;    /* its name does not end as a script's does */
    bool untouched;
} Candidate;

typedef struct {
    GradeState state;
    /* With GRADE_CHECKED, one Candidate, or a few that differ: if those all earn the same score, it
     * does not matter which was meant. */
    GArray *candidates;
    GString *note; /* why there is no answer, or what the teacher should know about it */

    /* With GRADE_MISSING. */
    bool might_be_there;   /* in a file that we could not place */
    const char *other_lab; /* one that was handed in instead, or NULL */
} Answer;

/* `files` are one student's, with their zips already opened. `encoding` may be NULL. */
Answer answer_pick(const GPtrArray *files, const Assignments *assignments, size_t lab,
                   const char *encoding);
void answer_clear(Answer *answer);

/* Whether it is named as a script for one of the labs being graded: "ann.lua". */
bool answer_is_script(const File *file, const Assignments *assignments);
/* Whether its name is a lab's, and so nobody's: "13-xclaim.lua", "lab13 (2).lua". */
bool answer_has_lab_name(const File *file, const Assignments *assignments);
