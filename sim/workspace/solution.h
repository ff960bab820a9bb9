/* What a student reads after passing: a lab's SOLUTION.md, with the model answer in it. A line of
 * that page that is only a link into solutions/ stands for that file's code. */
#pragma once

#include "explore/verdict.h"

#define SOLUTION_FILE "SOLUTION.md"

bool solution_exists(const Lab *lab);

/* The page as Markdown, for the caller to free. Where a file has a namesake that ends as
 * `answer_name` does, that one is shown: NAME.py for NAME.lua. */
char *solution_page(const Lab *lab, const char *answer_name, GError **error);

/* The same for the target's lab and language, but only if its answer passes. */
char *solution_earn(Target *target, GError **error);
