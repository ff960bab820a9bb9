/* Which files a graded class becomes. docs/grading.md lists them for users. */
#pragma once

#include <jansson.h>

#include "grade/class.h"
#include "grade/publish.h"
#include "grade/sheet.h"

/* `template` is markup_load_template's; `roster` is the sheet that was filled in, or NULL. */
void bundle_add(Publication *publication, const char *template, const json_t *gradebook,
                const Class *class, const Sheet *roster);
