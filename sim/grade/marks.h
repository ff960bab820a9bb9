/* Checking every answer of a class, and gathering the marks into a gradebook (report/gradebook.h).
 */
#pragma once

#include <jansson.h>

#include "grade/class.h"
#include "lab/lab.h"

/* A lab to be graded. One that is broken is kept, to leave its column blank. */
typedef struct {
    char *name, *folder;
    Lab *lab;          /* NULL if broken */
    char *trouble;     /* then, why */
    json_t *solutions; /* the name of each shipped one, by its essence (grade/likeness.h) */
} Assignment;

/* Of Assignment. A name is a lab or a folder of labs; a lab named twice counts once. */
GPtrArray *assignments_open(char **names, GError **error);

typedef struct {
    const GPtrArray *assignments;
    uint64_t seed;
    size_t schedules; /* or 0 for the default */
    size_t at_once;
    void (*progress)(size_t done, size_t count);
} Grading;

json_t *marks_gather(const Class *class, const Grading *grading, GError **error);
