/* Writing a report's files into a folder: all of them or none, and never over someone's work. The
 * folder keeps a list of what was written there, so that the next report replaces exactly that. */
#pragma once

#include "base/status.h"
#include "base/str.h"

typedef struct Publication Publication;

/* Makes the folder and tries it, so that a bad one is refused before the work and not after. No
 * other process writes a report there until this is freed. */
Publication *publication_new(const char *folder, GError **error);
void publication_free(Publication *publication);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Publication, publication_free)

/* The paths of the earlier report, within the folder. The caller frees them. */
char **publication_earlier_paths(const Publication *publication);
/* A file of the earlier report; NULL if it is gone or, unless `even_edited`, has been changed. */
GBytes *publication_read_earlier(const Publication *publication, const char *path,
                                 bool even_edited);

/* Nothing reaches the disk yet. */
void publication_add(Publication *publication, const char *path, Str bytes);

/* A file in the way that someone else wrote or changed is kept under another name, and a line in
 * `notices` says so. */
bool publication_commit(Publication *publication, GString *notices, GError **error);
