/* A lab's words in the reader's language. A lab's code never learns what that is: it runs in
 * English, so its outcome, its effort and what it hands to a student's program cannot vary. Its
 * finished text is matched against the catalogue only when it is shown:
 *
 *     "m01 was not sent."  fits  "{job} was not {what}."  and becomes  "{job} 未{*what}。"
 *
 * A place with a star holds words that are translated in their turn, and the message fits only if
 * they can be. Of several that fit, the one that accounts for the most text is taken. A plain
 * place that opens a message is one word, or "{job} {what}" would fit all that ends in "sent". */
#pragma once

#include "base/str.h"

/* From now on this lab's own translations count, and before those of labs/lib and labs/demos. */
void retell_for_lab(const char *folder);

/* Sentence by sentence and line by line. What no message fits stays as it is. */
void retell_append(GString *out, Str english);
/* The same as new text, which the caller frees. NULL gives NULL. */
char *retell(const char *english);
/* Frees the English, and puts that in its place. */
void retell_in_place(char **text);
