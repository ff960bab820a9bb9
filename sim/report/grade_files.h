/* The gradebook in the forms that people and platforms read. */
#pragma once

#include "report/gradebook.h"

/* grades.csv: student, a column for each lab, total. */
void csv_append_grades(GString *out, const Gradebook *book);
/* notes.csv: whatever a teacher should look at before trusting a grade. */
void csv_append_notes(GString *out, const Gradebook *book);
/* One cell, which a spreadsheet will show as this text and never evaluate. */
void csv_append_text(GString *out, const char *text);

void junit_append(GString *out, const Student *student);

/* The bodies of the two pages (report/markup.h). */
void feedback_append(GString *out, const Gradebook *book, const Student *student);
void class_page_append(GString *out, const Gradebook *book);

/* A student's points and failed checks on one line, as HTML in ASCII, for Moodle's comments. */
void feedback_append_line(GString *out, const Student *student);
/* A failed check's message and diff, as HTML. */
void feedback_append_failure(GString *out, const GradedCheck *check);

/* How many grades are blank and how to settle one, or NULL if none is. The caller frees it. */
char *class_page_advice(const Gradebook *book);
