/* The CSV that a teacher exported, a Canvas gradebook or a Moodle grading worksheet: who is in it,
 * and which cells take the grades. */
#pragma once

#include "base/status.h"
#include "grade/answer.h"
#include "grade/sheet.h"

#define ROSTER_NONE SIZE_MAX

/* A column to fill in. */
typedef struct {
    size_t index;
    size_t lab; /* whose score it takes, or ROSTER_NONE for the total */
    bool added; /* Canvas has no such assignment yet */
} Column;

typedef struct {
    char *bytes;
    Sheet *sheet;
    Platform platform;
    size_t header;     /* a row */
    size_t points_row; /* Canvas's "Points Possible", or ROSTER_NONE */
    GArray *people;    /* of size_t: the rows that are students */
    size_t id_column, name_column;
    size_t identity_end; /* the columns before it say who a row is */
    GArray *columns;     /* of Column, from the left */
} Roster;

/* `column` is the heading of the one to take the total, or NULL to find one for each lab. */
Roster *roster_read(const char *path, const Wanted *labs, size_t lab_count, const char *column,
                    GError **error);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* The number that the platform's download knows this row by. */
Str roster_id(const Roster *roster, size_t row);

/* The cell that says what the column is out of in this row, as "100.00" or "100,00", or "". */
const char *roster_maximum(const Roster *roster, size_t row, size_t column);
/* Reads such a cell. */
bool roster_number(const char *text, double *value);
