/* The files in a folder or a zip, as one flat list. Nothing is ever unpacked to disk, so no path in
 * an archive can lead anywhere, and a file's bytes are read only when someone asks for them. */
#pragma once

#include "base/status.h"
#include "base/str.h"

typedef struct Archive Archive;

typedef struct {
    char *path;    /* from the top of the list, as safe text; a folder's ends in "/" */
    char *problem; /* a sentence on why it cannot be read, or NULL */

    /* For the list's user to set. The files of a zip inherit both. */
    size_t own;      /* how much of `path` was added by others than its author */
    uint64_t upload; /* grows with the time it was handed in; 0 if unknown */

    char *on_disk; /* where it is: here, or else in the archive */
    Archive *archive;
    uint64_t index, size_bytes;
} File;

/* What one student's zips may still unpack to. */
typedef struct {
    size_t bytes, files;
} Allowance;

typedef struct {
    const char *path;     /* a folder or a zip; with `student`, any file */
    const char *skip;     /* a folder inside it to leave out */
    const char *student;  /* if set, all of it is this one student's work */
    const char *encoding; /* of names and answers that are not UTF-8, or NULL */
} Download;

/* Its Files, sorted by path. Hidden files, what an operating system leaves behind and streamlab's
 * own reports are left out. Links are listed but never followed. */
GPtrArray *listing_new(const Download *download, GError **error);

/* The Files inside one that is a zip, as if it were a folder. If it cannot be opened, that becomes
 * its `problem` and the list is empty. */
GPtrArray *listing_unzip(File *zip, const char *encoding, Allowance *allowance);

/* The error's message is a sentence that does not name the file. */
GBytes *listing_read(const File *file, size_t limit_bytes, GError **error);

bool listing_is_zip(const File *file);

/* The part of the path that the student chose. */
static inline const char *listing_own_path(const File *file) {
    return file->path + file->own;
}
