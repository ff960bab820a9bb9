/* A command that touched no entry, summed up for someone who cannot yet read its reply. */
#pragma once

#include "world/trace.h"

/* Appends a sentence such as "bob tries to claim, and gets nothing." False if there is no plainer
 * way to put it than the command and its reply. */
bool command_summary_append(GString *out, const Step *step, const char *actor);
