/* Grading into a folder that holds a report. Whoever is in the new download is graded again; every
 * other student, and every lab that was not handed in again, stays as it was. */
#pragma once

#include "grade/marks.h"
#include "grade/publish.h"
#include "grade/roster.h"

typedef struct Update Update;

/* Reads the earlier report. With none, or with no `publication` yet, nothing will be kept. */
Update *update_open(const Publication *publication, const char *folder, GError **error);
void update_free(Update *update);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Update, update_free)

/* If the teacher gave no roster, gives `options` the one that the earlier report filled in. */
void update_recall_roster(Update *update, RosterOptions *options);

/* The empty gradebook of the next report. If any grade is to be kept, `grading` takes the earlier
 * seed and schedules; a run that could not be compared with the earlier one is refused. */
Gradebook *update_begin(Update *update, const Class *class, Grading *grading, bool seed_given,
                        GError **error);

/* After marks_gather: adds what is kept, labels the new students, and sorts them all. */
void update_merge(Update *update, Gradebook *book);

/* Writes what the next update needs to know. */
void update_append_settings(GString *out, const Gradebook *book, const Grading *grading,
                            const RosterOptions *options);
