/* Putting a class's grades into the roster. A cell that holds anything is kept, unless the teacher
 * asked to replace it, and even then only a number gives way. */
#pragma once

#include "grade/match.h"

/* Sets the cells of the roster's sheet, and tells the book what went where and what did not. */
void fill_roster(Roster *roster, Matcher *matcher, Gradebook *book);
