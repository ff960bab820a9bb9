/* The gist of a command that touched no entry, for someone who cannot yet read its reply. */
#pragma once

#include "world/trace.h"

/* Appends what follows the actor's name: "tries to claim, and gets nothing". False if there is no
 * plainer way to put it than the command and its reply. */
bool gist_append(GString *out, const Step *step);
