/* A reply or a prediction as a plain list of values, in lower case. Spacing, quotes, brackets,
 * punctuation and the "1)" before an item are no part of it. An empty array is "empty". */
#pragma once

#include "base/str.h"

/* The reply is as redis-cli shows it. Free the list with g_strfreev. */
char **values_of_reply(const char *reply);

/* Takes what people and word processors type: 92–7, (integer 1), b'job', "2 entries.". A word is
 * read as another only if it is not one of the reply's own values. A "?" stays in the list. */
char **values_of_prediction(const char *predicted, char **reply);
