/* How two texts differ, line by line, for a person to read. */
#pragma once

#include "base/str.h"

/* Appends the lines that differ with a little context: "-" before what was expected, "+" before
 * what came instead, and the expected text's line numbers. Appends nothing if the texts are equal;
 * trailing spaces and a missing last newline never count. The result is safe text, and stops after
 * the first few dozen differences. */
void diff_append(GString *out, Str expected, Str actual);

/* The same, for an expected text that starts at `first_line` of its file. */
void diff_append_at(GString *out, Str expected, Str actual, int first_line);
