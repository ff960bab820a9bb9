/* Making files without harming any, and listing folders in a fixed order. */
#pragma once

#include "base/status.h"
#include "base/str.h"

/* A file's bytes as they are. "-" is the standard input. */
GBytes *file_read(const char *path, size_t limit_bytes, GError **error);

/* Writes a new file, whole or not at all, even if the process is killed. Fails if anything has that
 * name already. */
bool file_create(const char *path, Str content, GError **error);

/* Writes a file in place of any that has the name, which stays whole if that fails. */
bool file_replace(const char *path, Str content, GError **error);

/* The paths of what a folder holds, hidden names apart, in byte order. Empty if it cannot be read.
 * The caller frees them. */
char **file_list(const char *folder);

/* Whether anything has that name, be it a link that leads nowhere. */
bool file_name_is_taken(const char *path);

/* Whether it is an ordinary file, not a link, and has no bytes. */
bool file_is_empty(const char *path);

/* Whether the folder has something of that name. */
bool file_is_in(const char *folder, const char *name);

/* Whether the name ends so, such as in ".lua", in any case. */
bool file_has_suffix(const char *path, const char *suffix);

/* A number that changes whenever the file is written or replaced; 0 if there is no such file. */
uint64_t file_stamp(const char *path);

/* Makes the folder, and those above it, unless they exist. */
bool file_make_folder(const char *path, GError **error);
