/* Putting a class's grades into the roster. A row gets a grade only when it and one student point
 * to each other and to no one else; everyone else is named. */
#pragma once

#include <jansson.h>

#include "grade/class.h"
#include "grade/roster.h"

/* Sets the cells of the roster's sheet, and returns a list of sentences: what went where, and who
 * did not match. */
json_t *fill_roster(Roster *roster, const Class *class, const json_t *gradebook);
