/* The new report is written into a hidden draft, with whatever the teacher keeps among the old
 * one's files. Then it takes the old one's place (grade/swap.h). */
#include "grade/publish.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/os.h"
#include "grade/report_files.h"
#include "grade/swap.h"

struct Publication {
    char *folder, *draft;
    int lock;
    GHashTable *pages;           /* GBytes, by path within the folder */
    json_t *earlier, *checksums; /* the last manifest and the next: a checksum for each path */
};

static bool cannot_write(GError **error, const char *path) {
    return fail_with(error, STATUS_USAGE,
                     "{path}: cannot write there: {cause}. Choose another --out.",
                     PLACE(path, path), PLACE(cause, g_strerror(errno)));
}

Publication *publication_new(const char *folder, GError **error) {
    bool writable = g_mkdir_with_parents(folder, 0777) == 0 && os_folder_is_writable(folder);
    int lock = writable ? swap_lock(folder) : -1;
    if (lock < 0) {
        cannot_write(error, folder);
        return NULL;
    }
    g_autofree char *manifest = g_build_filename(folder, REPORT_MANIFEST, NULL);
    Publication *publication = g_new(Publication, 1);
    *publication = (Publication){.folder = g_strdup(folder),
                                 .draft = swap_draft_folder(folder),
                                 .lock = lock,
                                 .pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                (GDestroyNotify)g_bytes_unref),
                                 .earlier = json_load_file(manifest, 0, NULL),
                                 .checksums = json_object()};
    return publication;
}

void publication_free(Publication *publication) {
    if (!publication) return;
    swap_unlock(publication->lock);
    g_free(publication->folder);
    g_free(publication->draft);
    g_hash_table_unref(publication->pages);
    json_decref(publication->earlier);
    json_decref(publication->checksums);
    g_free(publication);
}

char **publication_earlier_paths(const Publication *publication) {
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    const char *path;
    json_t *checksum;
    json_object_foreach(publication->earlier, path, checksum) {
        bool inside = *path != '/' && !strstr(path, "./") && path[strspn(path, ".")];
        if (inside) g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static bool is_listed(GBytes *bytes, const json_t *manifest, const char *path) {
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return g_strcmp0(checksum, json_string_value(json_object_get(manifest, path))) == 0;
}

static GBytes *read_shown(const Publication *publication, const char *path) {
    g_autofree char *whole = g_build_filename(publication->folder, path, NULL);
    return g_file_test(whole, G_FILE_TEST_IS_REGULAR) ? file_read(whole, LIMIT_DOWNLOAD_BYTES, NULL)
                                                      : NULL;
}

GBytes *publication_read_earlier(const Publication *publication, const char *path,
                                 bool even_edited) {
    g_autoptr(GBytes) bytes = read_shown(publication, path);
    return bytes && (even_edited || is_listed(bytes, publication->earlier, path))
               ? g_steal_pointer(&bytes)
               : NULL;
}

void publication_add(Publication *publication, const char *path, Str bytes) {
    GBytes *copy = g_bytes_new(bytes.data, bytes.length);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, copy);
    json_object_set_new(publication->checksums, path, json_string(checksum));
    g_hash_table_insert(publication->pages, g_strdup(path), copy);
}

static bool make_parent(const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0777) == 0;
}

static bool write_draft(const Publication *publication, const char *path, Str bytes) {
    g_autofree char *whole = g_build_filename(publication->draft, path, NULL);
    FILE *file = make_parent(whole) ? fopen(whole, "wbx") : NULL;
    if (!file) return false;
    bool written = fwrite(bytes.data, 1, bytes.length, file) == bytes.length;
    return fclose(file) == 0 && written;
}

static bool is_ours(const Publication *publication, const char *path) {
    if (strcmp(path, REPORT_MANIFEST) == 0) return true;
    bool named = json_object_get(publication->earlier, path) ||
                 json_object_get(publication->checksums, path);
    g_autoptr(GBytes) bytes = named ? read_shown(publication, path) : NULL;
    return bytes && (is_listed(bytes, publication->earlier, path) ||
                     is_listed(bytes, publication->checksums, path));
}

static char *free_name(const Publication *publication, const char *path) {
    for (int n = 1;; n++) {
        g_autofree char *kept = g_strdup_printf("%s.kept-%d", path, n);
        if (!file_is_in(publication->folder, kept) && !file_is_in(publication->draft, kept))
            return g_steal_pointer(&kept);
    }
}

static bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

/* Puts into the draft, as `wanted` if that is free, whatever at `path` is not the earlier report's.
 */
static bool carry_over(const Publication *publication, const char *path, const char *wanted,
                       GString *notices) {
    g_autofree char *from = g_build_filename(publication->folder, path, NULL);
    g_autofree char *to = g_build_filename(publication->draft, wanted, NULL);
    if (!file_name_is_taken(from) || is_ours(publication, path)) return true;
    if (file_name_is_taken(to) && !(is_folder(from) && is_folder(to))) {
        g_autofree char *kept = free_name(publication, wanted);
        g_autofree char *shown = g_build_filename(publication->folder, kept, NULL);
        say_to(notices, "{path} held work of your own, which is now in {kept}.\n",
               PLACE(path, from), PLACE(kept, shown));
        return carry_over(publication, path, kept, notices);
    }
    if (!is_folder(from)) {
        if (make_parent(to) && os_link(from, to)) return true;
        g_autoptr(GBytes) bytes = read_shown(publication, path);
        return bytes && write_draft(publication, wanted, str_of_bytes(bytes));
    }
    g_autoptr(GDir) listing = g_dir_open(from, 0, NULL);
    bool empty = true;
    for (const char *name; listing && (name = g_dir_read_name(listing)); empty = false) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        g_autofree char *child_wanted = g_build_filename(wanted, name, NULL);
        if (!carry_over(publication, child, child_wanted, notices)) return false;
    }
    return listing && (!empty || g_mkdir_with_parents(to, 0777) == 0);
}

/* The names at the top of the folder that the earlier report or the draft has. */
static char **top_names(const Publication *publication) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_auto(GStrv) earlier = publication_earlier_paths(publication);
    g_autoptr(GDir) draft = g_dir_open(publication->draft, 0, NULL);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(KIB);
    for (char **path = earlier; *path; path++)
        g_hash_table_add(names,
                         g_string_chunk_insert_len(texts, *path, (gssize)strcspn(*path, "/")));
    for (const char *name; draft && (name = g_dir_read_name(draft));)
        g_hash_table_add(names, g_string_chunk_insert(texts, name));
    g_autofree char **list = (char **)g_hash_table_get_keys_as_array(names, NULL);
    return g_strdupv(list);
}

static bool write_drafts(const Publication *publication, GString *notices) {
    g_autofree char *manifest = json_dumps(publication->checksums, JSON_INDENT(1));
    if (!write_draft(publication, REPORT_MANIFEST, str_of(manifest))) return false;
    GHashTableIter pages;
    g_hash_table_iter_init(&pages, publication->pages);
    for (gpointer path, bytes; g_hash_table_iter_next(&pages, &path, &bytes);)
        if (!write_draft(publication, path, str_of_bytes(bytes))) return false;
    g_auto(GStrv) names = top_names(publication);
    for (char **name = names; *name; name++)
        if (!carry_over(publication, *name, *name, notices)) return false;
    return true;
}

bool publication_commit(Publication *publication, GString *notices, GError **error) {
    g_auto(GStrv) names = write_drafts(publication, notices) ? top_names(publication) : NULL;
    if (names && swap_commit(publication->folder, (const char *const *)names)) return true;
    cannot_write(error, publication->folder);
    swap_abandon(publication->folder);
    return false;
}
