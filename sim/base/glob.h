/* Redis's patterns: * for any run of bytes, ? for one, [a-c] and [^a-c] for one of a set, and a
 * backslash before a byte that stands for itself. */
#pragma once

#include "base/str.h"

/* Takes time in proportion to the two lengths multiplied, at worst. */
bool glob_matches(Str pattern, Str text);
