/* Telling that two files are the same but for comments and spacing. */
#pragma once

#include "lab/syntax.h"

/* The text without its comments, and with only the spacing that means something: a blank that parts
 * two words, the end of a command, the depth of a Python statement. The caller frees it. */
char *likeness_essence(const char *text, Syntax syntax);

/* Whether a program has, outside its comments and strings, what nobody types as code: a curly
 * quote, a full-width comma, a no-break space, the backticks of a chat. */
bool likeness_has_stray_character(const char *text, Syntax syntax);
