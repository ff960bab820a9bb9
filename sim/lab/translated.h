/* A lab's pages and starters in the reader's language. Whatever it has no translation of stays
 * English. */
#pragma once

#include "lab/lab.h"

/* A page without the last line that says what it was translated from. */
Str translated_without_origin(const Source *page);

/* "README.md" or "SOLUTION.md", without that line. */
Source *translated_page(const Lab *lab, const char *name, GError **error);

/* Adds the name of each translation that the lab has of that page, in any language. */
void translated_add_pages(GPtrArray *names, const Lab *lab, const char *name);
/* The same for its PO files. */
void translated_add_catalogues(GPtrArray *names, const Lab *lab);

/* Code whose comments begin with the marker and a space. A run of comment lines is one message. */
void translated_append_code(GString *out, const char *code, const char *marker);

/* What a student starts from, for an answer with that name or suffix. */
Source *translated_starter(Lab *lab, const char *name, uint64_t seed, GError **error);

/* Whether the answer is the starter, in any language. `essence` gives what counts of a file, as new
 * text. If it is NULL, every byte counts. */
bool translated_is_starter(Lab *lab, const Source *answer, uint64_t seed,
                           char *(*essence)(const Source *));
