/* Telling that two files are the same but for comments and spacing. */
#pragma once

#include <stdbool.h>

/* The text without its comments and the blanks outside its strings. The comments are Lua's, or else
 * those of a transcript or a list of faults. The caller frees it. */
char *likeness_essence(const char *text, bool lua);
