/* The labs to be graded, opened once before any process is forked, and what is needed to know the
 * files of other labs. */
#pragma once

#include "lab/lab.h"

/* A lab to be graded. One that is broken is kept, to leave its column blank. */
typedef struct {
    char *name, *folder;
    const char *const *suffixes; /* that an answer may have; the first is the usual one */
    int max_score;
    Lab *lab;              /* NULL if broken */
    char *trouble;         /* then, why */
    GHashTable *solutions; /* the name of each shipped one, by its essence (lab/likeness.h) */
    const char *heading;   /* the lab that its starter's first line names, or NULL */
} Assignment;

typedef struct {
    GPtrArray *graded;  /* of Assignment */
    GPtrArray *known;   /* the names of those, of the labs beside them, and of the built-in ones */
    GHashTable *owners; /* by the essence of a known lab's starter or solution, that lab's name */
} Assignments;

/* A name is a lab or a folder of labs; a lab named twice counts once. */
Assignments *assignments_open(char **names, GError **error);
void assignments_free(Assignments *assignments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Assignments, assignments_free)

/* The known lab that the first line names, as a starter's does: "-- 13-xclaim. alice...". */
const char *assignments_heading_of(const Assignments *assignments, const Source *source);

/* The source without its comments and spacing, by the language that its name says. The caller frees
 * it. */
char *assignment_essence(const Source *source);

/* Whether it is the starter, but for comments and spacing. */
bool assignment_is_starter(const Assignment *assignment, const Source *source);
