/* The students' edition of a lab, which `streamlab pack` makes. One small file in the lab's folder
 * marks it, and says what the teacher chose. */
#pragma once

#include "lab/lab.h"

#define EDITION_FILE "streamlab.pack"

/* The text of that file, for an edition that gives the first `hints` hints. */
char *edition_write(guint hints);

/* If the lab has the file, sets `is_packed` and drops the hints that are withheld. */
bool edition_read(Lab *lab, GError **error);
