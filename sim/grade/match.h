/* Whose row is whose. A row gets a student's grades only when the two point to each other and to no
 * one else, or when the row is a member of the team that the student's upload is for. */
#pragma once

#include "grade/roster.h"

typedef struct Matcher Matcher;

/* Reads the list of teams, if the teacher gave one. */
Matcher *matcher_new(const Roster *roster, GError **error);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

/* For each row of the sheet, its Student or NULL. The book is told of everyone who is left out, and
 * its students get the names that the roster has for them. The caller frees the array. */
Student **matcher_match(Matcher *matcher, Gradebook *book);

/* A row as a notice names it: "Red, Ann (1001)". The caller frees it. */
char *matcher_person(const Roster *roster, size_t row);
