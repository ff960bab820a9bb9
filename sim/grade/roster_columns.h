/* Which columns of a roster take grades. Only an assignment's does, and only when its heading
 * leaves no doubt or the teacher has named it. */
#pragma once

#include "grade/roster.h"

/* Sets the roster's `columns` and a worksheet's other two, or says what the teacher must decide. */
bool roster_find_columns(Roster *roster, const Gradebook *book, GError **error);

/* The cell that says what the column is out of in this row, as "100.00" or "100,00", or "". */
const char *roster_maximum(const Roster *roster, size_t row, size_t column);

/* Canvas ends an assignment's heading with its number: "Lab 13 (4711)". */
bool heading_has_canvas_number(const char *heading);
