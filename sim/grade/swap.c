/* One rename changes one name, so for a moment every name is made a link into one hidden folder:
 *
 *   1. Each entry moves to NOW, and a link to it takes its place. The names still show the old.
 *   2. NOW and NEXT, which holds the new entries, trade places. The names now show the new.
 *   3. Each link is replaced by what it leads to.
 *
 * After a kill at any point, step 3 alone makes the folder ordinary again. A file system that has
 * no links, or cannot exchange two names, gets the same steps with plain renames: there a name can
 * be missing until the next run, but old and new are never seen together. */
#include "grade/swap.h"

#include <errno.h>
#include <stdio.h>

#include "base/file.h"
#include "base/os.h"

#define WORK ".streamlab-swap"
#define NOW WORK "/now"
#define NEXT WORK "/next"
#define FORMER WORK "/former"

static bool is_our_link(const char *path) {
    g_autofree char *target = g_file_read_link(path, NULL);
    return target && g_str_has_prefix(target, NOW "/");
}

static bool remove_tree(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return !file_name_is_taken(path) || os_remove_tree(path);
}

/* Hidden ones too. */
static char **names_in(const char *folder) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

/* Step 3. The work folder goes only once nothing is left there that should be seen. */
static bool settle(const char *folder) {
    g_autofree char *now = g_build_filename(folder, NOW, NULL);
    g_autofree char *next = g_build_filename(folder, NEXT, NULL);
    if (file_is_in(folder, FORMER) && file_is_in(folder, NEXT) && rename(next, now) != 0)
        return false;
    g_auto(GStrv) waiting = names_in(now);
    for (char **name = waiting; *name; name++) {
        g_autofree char *from = g_build_filename(now, *name, NULL);
        g_autofree char *to = g_build_filename(folder, *name, NULL);
        if (is_our_link(from)) continue;
        if (!is_our_link(to) && file_name_is_taken(to)) { /* someone saved there after a kill */
            g_free(to);
            to = g_strdup_printf("%s/%s.kept-%d", folder, *name, os_process_id());
        }
        if (!(is_our_link(to) ? os_exchange(from, to) : rename(from, to) == 0)) return false;
    }
    g_auto(GStrv) shown = names_in(folder);
    for (char **name = shown; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (is_our_link(path) && remove(path) != 0) return false;
    }
    return remove_tree(folder, NEXT) && remove_tree(folder, WORK);
}

int swap_lock(const char *folder) {
    int lock = os_folder_lock(folder);
    if (lock < 0) return -1;
    if (settle(folder)) return lock;
    int cause = errno;
    os_close(lock);
    errno = cause;
    return -1;
}

void swap_unlock(int lock) {
    os_close(lock);
}

char *swap_draft_folder(const char *folder) {
    return g_build_filename(folder, NEXT, NULL);
}

void swap_abandon(const char *folder) {
    settle(folder);
}

static bool can_exchange_links(const char *folder) {
    g_autofree char *a = g_build_filename(folder, WORK, "a", NULL);
    g_autofree char *b = g_build_filename(folder, WORK, "b", NULL);
    return os_symlink("now", a) && os_symlink("now", b) && os_exchange(a, b);
}

/* Step 1, for one name. */
static bool move_aside(const char *folder, const char *name, bool with_link) {
    g_autofree char *shown = g_build_filename(folder, name, NULL);
    g_autofree char *target = g_build_filename(NOW, name, NULL);
    g_autofree char *hidden = g_build_filename(folder, target, NULL);
    if (!file_name_is_taken(shown)) return !with_link || os_symlink(target, shown);
    if (!with_link) return rename(shown, hidden) == 0;
    return os_symlink(target, hidden) && os_exchange(shown, hidden);
}

bool swap_commit(const char *folder, const char *const *names) {
    g_autofree char *now = g_build_filename(folder, NOW, NULL);
    g_autofree char *next = g_build_filename(folder, NEXT, NULL);
    g_autofree char *former = g_build_filename(folder, FORMER, NULL);
    os_signals_hold();

    bool swapped = g_mkdir_with_parents(now, 0777) == 0, with_links = can_exchange_links(folder);
    for (; swapped && *names; names++) swapped = move_aside(folder, *names, with_links);
    swapped = swapped && (with_links ? os_exchange(now, next) : rename(now, former) == 0);
    int cause = errno;
    bool settled = settle(folder);
    if (!swapped) errno = cause;

    os_signals_release();
    return swapped && settled;
}
