/* Making the files of a report (grade/report_files.h) from a gradebook. */
#pragma once

#include "grade/publish.h"
#include "report/gradebook.h"

/* `template` is markup_load_template's. */
void bundle_add(Publication *publication, const char *template, const Gradebook *book);
