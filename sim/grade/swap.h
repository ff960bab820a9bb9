/* Replacing several entries of a folder at one instant, while the folder itself and its other
 * entries stay. Whenever the process is killed, the names show all the old or all the new. */
#pragma once

#include <stdbool.h>

/* Waits until no other process has the folder, then tidies up after one that was killed. Returns a
 * lock for swap_unlock, or -1 with errno set. */
int swap_lock(const char *folder);
void swap_unlock(int lock);

/* Where the new entries are to be written, hidden inside the folder. The caller frees it. */
char *swap_draft_folder(const char *folder);

/* Each name takes its entry from the draft folder, or goes if there is none. False, with errno set,
 * if the old entries stay. */
bool swap_commit(const char *folder, const char *const *names);

/* Drops the draft. */
void swap_abandon(const char *folder);
