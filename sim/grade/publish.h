/* Writing a report's files into a folder: all of them or none, and never over someone's work. The
 * folder keeps a list of what was written there, so that the next report replaces exactly that. */
#pragma once

#include "base/status.h"
#include "base/str.h"

typedef struct Publication Publication;

/* Makes the folder and tries it, so that a bad one is refused before the work and not after. */
Publication *publication_new(const char *folder, GError **error);
void publication_free(Publication *publication);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Publication, publication_free)

/* Nothing reaches the disk yet. Files appear in the order added. */
void publication_add(Publication *publication, const char *path, Str bytes);

/* A file in the way that someone else wrote or changed is kept under another name, and a line in
 * `notices` says so. Ctrl-C waits until the folder is whole. */
bool publication_commit(Publication *publication, GString *notices, GError **error);
