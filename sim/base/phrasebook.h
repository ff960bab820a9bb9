/* A lab's words in the reader's language. A lab's code never learns what that is: it works with
 * English, so its outcome, its effort and what it hands to a student's program cannot vary.
 *
 * Text is looked up, whole, when it is shown. Fixed text is in the lab's PO file. Text with places
 * comes from sim.say, which adds the finished sentence here, in both languages:
 *
 *     "{job} was not {what}."  ->  "m01 was not sent."
 *     "{job} 没有{*what}。"     ->  "m01 没有发送。"
 *
 * A place with a star holds words that are looked up in their turn. If they have no translation,
 * the whole sentence stays English. */
#pragma once

#include "base/say.h"

/* From now on this lab's own translations count, and before those of labs/lib and labs/demos. */
void phrasebook_open(const char *folder);

/* `english` is the sentence with its places filled in. */
void phrasebook_add(Str english, const char *sentence, const Place *places);

/* The translation, or else the text as it is. */
Str phrasebook_find(Str english);
/* The same, but only among what phrasebook_add was given: for text that may be anybody's. */
Str phrasebook_find_said(Str english);
/* Frees the text, which may be NULL, and puts its translation in its place. */
void phrasebook_replace(char **text);
/* Each line by itself, as new text that the caller frees. */
char *phrasebook_lines(const char *english);
