/* Telling that two files are the same but for comments and spacing. */
#pragma once

#include <stdbool.h>

/* The text without its comments and the blanks outside its strings. The comments are Lua's, or else
 * those of a transcript or a list of faults. The caller frees it. */
char *likeness_essence(const char *text, bool lua);

/* Whether Lua code has, outside its comments and strings, what nobody types as Lua: a curly quote,
 * a full-width comma, a no-break space, the backticks of a chat. */
bool likeness_has_stray_character(const char *text, bool lua);
