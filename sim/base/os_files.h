/* What `grade` needs to know about files, and do to them, beyond what C and GLib offer. A function
 * that fails sets errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    enum { OS_FILE_OTHER, OS_FILE_ORDINARY, OS_FILE_FOLDER, OS_FILE_LINK } kind;
    uint64_t size_bytes;
    uint64_t device, inode; /* together they tell one file from every other */
} OsFile;

/* These leave `file` as it is if they fail. The first follows a link; the second describes it. */
bool os_file_describe(const char *path, OsFile *file);
bool os_file_describe_link(const char *path, OsFile *file);

/* Makes a symbolic link at `path`. */
bool os_symlink(const char *target, const char *path);
/* The two names trade places at one instant. Some file systems cannot do that. */
bool os_exchange(const char *a, const char *b);
/* Removes a file, or a folder with all that is in it. It follows no link. */
bool os_remove_tree(const char *path);

bool os_folder_is_writable(const char *folder);
/* Waits until no other process holds the folder's lock; a file system without locks goes without.
 * Returns a descriptor, which os_close unlocks, or -1. */
int os_folder_lock(const char *folder);

/* Between these two, every signal that can wait does. They do not nest. */
void os_signals_hold(void);
void os_signals_release(void);

int os_process_id(void);
