#include "base/os_files.h"

#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool describe(const char *path, int flags, OsFile *file) {
    struct stat facts;
    if (fstatat(AT_FDCWD, path, &facts, flags) != 0) return false;
    *file = (OsFile){.kind = S_ISREG(facts.st_mode)   ? OS_FILE_ORDINARY
                             : S_ISDIR(facts.st_mode) ? OS_FILE_FOLDER
                             : S_ISLNK(facts.st_mode) ? OS_FILE_LINK
                                                      : OS_FILE_OTHER,
                     .size_bytes = (uint64_t)facts.st_size,
                     .device = facts.st_dev,
                     .inode = facts.st_ino};
    return true;
}

bool os_file_describe(const char *path, OsFile *file) {
    return describe(path, 0, file);
}

bool os_file_describe_link(const char *path, OsFile *file) {
    return describe(path, AT_SYMLINK_NOFOLLOW, file);
}

bool os_symlink(const char *target, const char *path) {
    return symlink(target, path) == 0;
}

bool os_exchange(const char *a, const char *b) {
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *facts,
                      G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

bool os_remove_tree(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}

bool os_folder_is_writable(const char *folder) {
    return access(folder, W_OK | X_OK) == 0;
}

int os_folder_lock(const char *folder) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0) flock(lock, LOCK_EX);
    return lock;
}

static sigset_t blocked_before;

void os_signals_hold(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked_before);
}

void os_signals_release(void) {
    sigprocmask(SIG_SETMASK, &blocked_before, NULL);
}

int os_process_id(void) {
    return (int)getpid();
}
