#include "base/file.h"

#include <errno.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/os.h"

GBytes *file_read(const char *path, size_t limit_bytes, GError **error) {
    bool piped = strcmp(path, "-") == 0;
    FILE *file = piped ? stdin : fopen(path, "rb");
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[16 * KIB];
    size_t got;
    while (file && bytes->len <= limit_bytes && (got = fread(block, 1, sizeof block, file)) > 0)
        buffer_add(bytes, block, got);
    int cause = !file || ferror(file) ? errno : 0;
    if (file && !piped) fclose(file);

    if (cause)
        fail_with(error, STATUS_USAGE, "{file}: cannot read it: {cause}", PLACE(file, path),
                  PLACE(cause, g_strerror(cause)));
    else if (bytes->len > limit_bytes)
        fail_with(error, STATUS_USAGE,
                  "{file}: larger than the limit of {limit} MiB. Is this the right file?",
                  PLACE(file, path), PLACE(limit, limit_bytes / MIB));
    else
        return g_string_free_to_bytes(g_steal_pointer(&bytes));
    return NULL;
}

/* Like link(), which never replaces. Some file systems, such as FAT, have no links. */
static int link_or_move(const char *draft, const char *path) {
    if (os_link(draft, path)) return 0;
    if (!file_name_is_taken(path)) return rename(draft, path);
    errno = EEXIST;
    return -1;
}

/* Writes a hidden draft, and only then gives it the name: a process that is killed halfway leaves
 * no half of a file there. */
static bool write_whole(const char *path, Str content, int (*name)(const char *, const char *),
                        GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".streamlab-draft-XXXXXX", NULL);
    FILE *file = os_file_create_unique(draft);
    bool has_draft = file != NULL;
    bool written = file && fwrite(content.data, 1, content.length, file) == content.length;
    int cause = file && fclose(file) == 0 && written && name(draft, path) == 0 ? 0 : errno;
    if (has_draft) remove(draft);
    if (cause == EEXIST)
        return fail_with(error, STATUS_USAGE, "{file} exists already. Choose another name.",
                         PLACE(file, path));
    return !cause || fail_with(error, STATUS_USAGE, "{file}: cannot write it: {cause}",
                               PLACE(file, path), PLACE(cause, g_strerror(cause)));
}

bool file_create(const char *path, Str content, GError **error) {
    return write_whole(path, content, link_or_move, error);
}

bool file_replace(const char *path, Str content, GError **error) {
    return write_whole(path, content, rename, error);
}

bool file_name_is_taken(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

bool file_is_empty(const char *path) {
    OsFile file;
    return os_file_describe_link(path, &file) && file.kind == OS_FILE_ORDINARY && !file.size_bytes;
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
    return os_file_stamp(path);
}

bool file_make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_with(error, STATUS_USAGE, "{folder}: cannot make it a folder: {cause}",
                     PLACE(folder, path), PLACE(cause, g_strerror(errno)));
}
