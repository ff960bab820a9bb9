/* The names of a report's files. docs/grading.md lists them for users. */
#pragma once

#include "base/str.h"

#define REPORT_PAGE "index.html"
#define REPORT_GRADES "grades.csv"
#define REPORT_NOTES "notes.csv"
#define REPORT_ROSTER "roster-filled.csv"
#define REPORT_STUDENTS "students"
#define REPORT_SIMILARITY "similarity"
#define REPORT_FEEDBACK_ZIP "feedback-" /* then the platform, and ".zip" */

/* In a student's folder. */
#define REPORT_FEEDBACK "feedback.html"
#define REPORT_RESULT "result.json"
#define REPORT_JUNIT "junit.xml"

/* For the next run: a checksum for each file that was written, and what the teacher gave. */
#define REPORT_MANIFEST ".streamlab-report"
#define REPORT_SETTINGS ".streamlab-settings"

/* For each of the sorted paths, whether it belongs to a report that lies among them. A report is
 * known by its visible files, since copying loses the hidden ones. The caller frees the array. */
bool *report_files_among(const char *const *paths, size_t count);

/* Whether this path, inside a report's folder, is not the report's and may be someone's answer. */
bool report_is_beside_answer(const char *path);
