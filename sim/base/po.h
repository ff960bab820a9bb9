/* A catalogue of translations, read from gettext's PO files as they are: nothing is compiled, and
 * no locale is needed. */
#pragma once

#include "base/str.h"

typedef struct {
    GHashTable *translations; /* by their English */
} Po;

Po *po_new(void);

/* Adds a file's messages, if it can be read. One that is empty or fuzzy, or whose places are not
 * those of its English, is left out, and so stays English. */
void po_add_file(Po *po, const char *path);

/* `origin` is what the entry's "#:" lines say of the files that the message is from, or "". */
typedef bool PoFilter(const char *english, const char *origin, void *data);

/* A PO file with only those of the text's usable messages that `is_kept` accepts, and none of its
 * comments or obsolete entries. The caller frees it. */
char *po_filtered(const char *text, PoFilter *is_kept, void *data);

/* If the text begins with "{name}" or "{*name}", that much of it; or else nothing. */
Str po_place_at(const char *text);
/* The name in such a place. */
Str po_place_name(Str place);
