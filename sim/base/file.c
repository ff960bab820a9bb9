#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

bool file_create(const char *path, Str content, GError **error) {
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return status_fail(error, STATUS_USAGE, "%s exists already. Choose another name.", path);
    bool written = file && fwrite(content.data, 1, content.length, file) == content.length;
    if (file && fclose(file) == 0 && written) return true;
    status_fail(error, STATUS_USAGE, "%s: cannot write it: %s", path, g_strerror(errno));
    if (file) remove(path);
    return false;
}

bool file_replace(const char *path, Str content, GError **error) {
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents(path, content.data, (gssize)content.length, &cause)) return true;
    /* GLib's message is about its temporary file, and ends in the system's own words. */
    const char *colon = g_strrstr(cause->message, ": ");
    return status_fail(error, STATUS_USAGE, "%s: cannot write it: %s", path,
                       colon ? colon + 2 : cause->message);
}

static gint by_bytes(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **file_list(const char *folder) {
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (name[0] != '.') g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_bytes);
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}

bool file_is_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool file_has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, suffix) == 0;
}

uint64_t file_stamp(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return 0;
    const int64_t stamp[] = {(int64_t)facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                             facts.st_ctim.tv_nsec};
    return str_hash((Str){(const char *)stamp, sizeof stamp}) | 1;
}

bool file_make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           status_fail(error, STATUS_USAGE, "%s: cannot make it a folder: %s", path,
                       g_strerror(errno));
}
