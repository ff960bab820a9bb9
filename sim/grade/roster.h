/* The CSV that a teacher gave: what kind it is, who is in it, and which cells take the grades. */
#pragma once

#include "base/status.h"
#include "grade/sheet.h"
#include "report/gradebook.h"

/* What the teacher said about it. All of it is owned, and any of it may be NULL. */
typedef struct {
    char *name, *teams_name; /* of the files */
    GBytes *bytes, *teams;
    char **columns; /* one heading for the total, or one for each lab */
    char *encoding;
    char *out_of; /* what a column is out of, where the file does not say */
} RosterOptions;

void roster_options_clear(RosterOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RosterOptions, roster_options_clear)

typedef enum {
    ROSTER_CANVAS,           /* its gradebook */
    ROSTER_MOODLE_WORKSHEET, /* one assignment's grading worksheet */
    ROSTER_MOODLE_GRADEBOOK, /* the export of all of a course's grades */
    ROSTER_LIST,             /* a number and a name */
} RosterKind;

#define COLUMN_TOTAL SIZE_MAX

/* A column to fill in. */
typedef struct {
    size_t index;
    size_t lab; /* whose score it takes, or COLUMN_TOTAL */
    bool added; /* the file has no such column yet */
} Column;

/* A row or a column that the file lacks is SHEET_NONE. */
typedef struct {
    const RosterOptions *options;
    GBytes *bytes; /* with UTF-16 turned into UTF-8 */
    Sheet *sheet;
    RosterKind kind;
    size_t header, points_row; /* rows; the second is Canvas's "Points Possible" */
    GArray *people;            /* of size_t: the rows that are students */
    size_t id_column, name_column;
    bool name_in_two;                          /* the name goes on in the next column */
    size_t identity_end;                       /* the columns before it say who a row is */
    GArray *columns;                           /* of Column, from the left */
    size_t feedback_column, changeable_column; /* a worksheet's, or SHEET_NONE */
} Roster;

/* Finds a column for each of the book's labs, or one for their total. */
Roster *roster_read(const RosterOptions *options, const Gradebook *book, GError **error);
void roster_free(Roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)

/* The file with the cells that were set, in the encoding that it came in. */
void roster_append(GString *out, const Roster *roster);

/* The bytes as a Sheet takes them: UTF-16 becomes UTF-8, and all else stays. */
GBytes *roster_bytes(const char *name, GBytes *file, GError **error);

static inline size_t roster_person_row(const Roster *roster, size_t person) {
    return g_array_index(roster->people, size_t, person);
}

static inline const char *roster_heading(const Roster *roster, size_t column) {
    return sheet_text(roster->sheet, roster->header, column);
}

/* The number that the row is known by, and its name. The caller frees them. */
char *roster_id(const Roster *roster, size_t row);
char *roster_name(const Roster *roster, size_t row);

/* Reads a cell such as "100.00" or "100,00". */
bool roster_number(const char *text, double *value);
