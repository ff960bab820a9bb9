/* The lab for a worker that someone has brought (docs/your-worker.md). It has no lab.lua: its code,
 * in labs/your-worker, makes it from a description of the worker.
 *
 * `streamlab probe` writes the description, a JSON object. Its text serves as the lab's name, which
 * is how it reaches `run` and the viewer's program. */
#pragma once

#include "lab/lab.h"

bool brought_is_description(const char *name);
Lab *brought_load(const char *description, GError **error);

/* The `streamlab probe` command that does for this lab what that verb does for any other.
 * The verb "trace" stands for `run --trace`. */
char *brought_command(const Lab *lab, const char *verb, const char *token);
