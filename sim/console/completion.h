/* What Tab does at the console's prompt. */
#pragma once

#include "console/session.h"

typedef struct {
    size_t replaced_bytes; /* how much of what was typed, counted from its end, gives way */
    char *replacement;     /* what takes its place; NULL if the word cannot be taken further */
} Completion;

/* `typed` is the line up to the cursor. Without a replacement, `out` gets lines that show what
 * could come next, unless the line cannot be read. The caller frees the replacement. */
Completion completion_find(const Session *session, Str typed, GString *out);
