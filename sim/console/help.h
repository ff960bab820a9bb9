/* The console's help and completion, from the table of commands. Each line starts with "#". */
#pragma once

#include "base/str.h"

/* About the command that the words name or, with none, about the console. */
void help_append(GString *out, const Str *words, size_t count);

/* Only how the command is written, or the name that was probably meant. */
void help_append_usage(GString *out, const Str *words, size_t count);

/* The words that could follow `words` and start with `prefix`, in order: commands, options, and
 * names that occur in `transcript`. The caller frees them. */
char **help_complete(const Str *words, size_t count, Str prefix, Str transcript);
