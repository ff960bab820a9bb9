/* A student's result.json, written and read back. docs/grading.md lists its fields. */
#pragma once

#include <jansson.h>

#include "report/gradebook.h"

void result_file_append(GString *out, const Gradebook *book, const Student *student);

/* Adds the student to the book. The first one gives the book its seed and its labs. NULL if this is
 * no result.json, or is of other labs or another seed. The grades have no `bytes`. */
Student *result_file_read(Gradebook *book, const json_t *result);

/* One entry of its "labs". The reader returns NULL for anything else. */
json_t *grade_to_json(const Grade *grade);
Grade *grade_from_json(const json_t *entry, const GradedLab *lab);

/* Makes it a checked grade, from what verdict_to_json gave. False if that is something else. */
bool grade_take_verdict(Grade *grade, const json_t *verdict);
