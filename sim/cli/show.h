/* What `streamlab hint` and `streamlab solution` print, for the keys of `check --watch`. */
#pragma once

#include "lab/lab.h"

/* `number` is from 1, and the lab must have such a hint. */
void show_hint(const Lab *lab, guint number);

/* `file` is the answer that has to pass, or NULL for the workspace's. */
Status show_solution(const char *lab, const char *file, GError **error);
