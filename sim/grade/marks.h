/* Checking every answer of a class, each in a process of its own. */
#pragma once

#include "grade/class.h"

typedef struct {
    const Assignments *assignments;
    uint64_t seed;
    size_t schedules; /* or 0 for the default */
    size_t at_once;
    void (*progress)(size_t done, size_t count);
} Grading;

/* Adds a student to the book for each submission, in their order and with no label yet. The book
 * has no students so far, and has the labs being graded among its own. */
bool marks_gather(Gradebook *book, const Class *class, const Grading *grading, GError **error);
