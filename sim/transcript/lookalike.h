/* Characters that web pages, word processors and Chinese input methods put where plain ones were
 * meant. Inside straight quotes they are always data. */
#pragma once

#include "base/str.h"

/* Without the blanks, of any width or none, at its start. The text is valid UTF-8. */
Str lookalike_skip_blanks(Str text);

/* Copies a command to `plain`, with ordinary spaces between its words. Returns NULL, or what is
 * wrong if it has something that could as well be data as a typing mistake. */
const char *lookalike_mend(Str command, GString *plain);
