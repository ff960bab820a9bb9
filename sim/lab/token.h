/* Replay tokens: a schedule, and which lab it is for, written short. People keep them, so format 1
 * must stay readable. docs/faults.md gives its layout. */
#pragma once

#include "lab/lab.h"

/* `lab` is NULL for a transcript or a script. */
char *token_write(const Schedule *schedule, const Lab *lab);
Schedule *token_read(const char *token, const Lab *lab, GError **error);

/* The token of this format, 1 or 2, that holds these bytes. */
char *token_seal(int format, Str content);
