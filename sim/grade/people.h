/* Looking people up in a roster, by what a folder or a platform calls them. */
#pragma once

#include "grade/roster.h"

typedef struct People People;

People *people_new(const Roster *roster);
void people_free(People *people);

/* In place of a row. */
#define ROW_NONE SHEET_NONE
#define ROW_SEVERAL (SHEET_NONE - 1)

/* The row whose own number this is. */
size_t people_find_id(const People *people, const char *id);

/* The one row that has all those of the texts that any row has: names, numbers, logins, addresses.
 */
size_t people_find(const People *people, const char *const *texts);

/* The same for a name that may be made of several: "2023010101_张伟_lab13". */
size_t people_find_name(const People *people, const char *name);

/* Whether a platform could have made `name` from the name in this row. */
bool people_name_agrees(const People *people, size_t row, const char *name);
