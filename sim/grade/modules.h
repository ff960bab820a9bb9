/* The modules that a student handed in beside a Python answer. It is given these and no other file.
 */
#pragma once

#include "base/source.h"
#include "grade/listing.h"

/* GBytes by their paths from the answer's folder, such as "shop/mail.py". A path is made of names
 * that can be imported, so it is safe to write a file there. */
GHashTable *modules_beside(const File *answer, const GPtrArray *files, const char *suffix);

/* A Guest's find_file, with that table as its context. */
Source *modules_find(void *modules, const char *path);
