/* Whether a student's prediction says the same as a reply. Only the values count: see
 * reply_values.h. */
#pragma once

#include "base/str.h"

typedef enum {
    PREDICTION_RIGHT,
    PREDICTION_MISSING,
    PREDICTION_UNCLEAR, /* it says "nothing", where nil and an empty array must be told apart */
    PREDICTION_WRONG,
} PredictionMark;

/* Both texts are as a transcript has them, and `command` is the name of what was sent. If only the
 * values of some of the reply's fields were asked for, `fields` lists them; otherwise it is NULL.
 */
PredictionMark prediction_mark(const char *predicted, const char *reply, Str command,
                               char **fields);

/* The prediction, with each line that is right spelt as in the reply, so that a diff of the two
 * shows only what is wrong. The caller frees it. */
char *prediction_respell(const char *predicted, const char *reply);
