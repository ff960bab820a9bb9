/* A catalogue of translations, read from gettext's PO files as they are: nothing is compiled, and
 * no locale is needed. */
#pragma once

#include "base/str.h"

typedef struct {
    GHashTable *translations; /* by their English */
    GPtrArray *with_places;   /* the English of those that have a place, in the files' order */
} Po;

Po *po_new(void);

/* Adds a file's messages, if it can be read. One that is empty or fuzzy, or whose places are not
 * those of its English, is left out, and so stays English. */
void po_add_file(Po *po, const char *path);

/* If the text begins with "{name}" or "{*name}", that much of it; or else nothing. */
Str po_place_at(const char *text);
/* The name in such a place. */
Str po_place_name(Str place);
