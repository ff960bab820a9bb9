/* A lab's pages, starters and model answers in the reader's language. Whatever it has no
 * translation of stays English. */
#pragma once

#include "lab/lab.h"
#include "lab/syntax.h"

/* A page without the last line that says what it was translated from. */
Str translated_without_origin(const Source *page);

/* "README.md" or "SOLUTION.md", without that line. */
Source *translated_page(const Lab *lab, const char *name, GError **error);

/* Adds the name of each translation that the lab has of that page, in any language. */
void translated_add_pages(GPtrArray *names, const Lab *lab, const char *name);
/* The same for its PO files. */
void translated_add_catalogues(GPtrArray *names, const Lab *lab);

/* Code with its remarks translated, each as one message. Nothing else of it changes. */
void translated_append_code(GString *out, const char *code, Syntax syntax);

/* What a student starts from, for an answer with that name or suffix. */
Source *translated_starter(Lab *lab, const char *name, uint64_t seed, GError **error);

/* A pack's PO files say nothing of its solutions. If it has those, whole PO files lie with them. */
#define PACKED_SOLUTION_CATALOGUES "solutions"

/* The text of one of the lab's solutions. The caller frees it. */
char *translated_solution(const Lab *lab, const Source *solution);
