/* Whether a student's prediction says the same as a reply. Only the values count: not spacing,
 * case, quotes, brackets, commas, the "1)" before an item, or "(integer)". */
#pragma once

#include "base/str.h"

/* From best to worst. An unclear one says "nothing" where nil and an empty array must be told
 * apart, and would be right if it meant the one that it is. */
typedef enum { GUESS_RIGHT, GUESS_MISSING, GUESS_UNCLEAR, GUESS_WRONG } Guess;

/* Both texts are as a transcript has them; `command` is the name of what was sent. */
Guess guess_judge(const char *predicted, const char *reply, Str command);

/* The prediction, with each line that is right spelt as in the reply, so that a diff of the two
 * shows only what is wrong. The caller frees it. */
char *guess_respell(const char *predicted, const char *reply);
