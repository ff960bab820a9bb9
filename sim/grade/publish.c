/* Every file is first written beside its place; only when all are there are they renamed. */
#include "grade/publish.h"

#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#define MANIFEST ".streamlab-report"

typedef struct {
    char *path, *draft; /* the draft is hidden beside the path */
    GBytes *bytes;
} Page;

struct Publication {
    char *folder;
    GArray *pages;     /* of Page */
    json_t *checksums; /* by path within the folder: the next manifest */
};

static void page_clear(gpointer pointer) {
    Page *page = pointer;
    g_free(page->path);
    g_free(page->draft);
    g_bytes_unref(page->bytes);
}

static bool cannot_write(GError **error, const char *path) {
    return status_fail(error, STATUS_USAGE, "%s: cannot write there: %s. Choose another --out.",
                       path, g_strerror(errno));
}

Publication *publication_new(const char *folder, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK | X_OK) != 0) {
        cannot_write(error, folder);
        return NULL;
    }
    Publication *publication = g_new(Publication, 1);
    *publication =
        (Publication){g_strdup(folder), g_array_new(FALSE, FALSE, sizeof(Page)), json_object()};
    g_array_set_clear_func(publication->pages, page_clear);
    return publication;
}

void publication_free(Publication *publication) {
    if (!publication) return;
    g_free(publication->folder);
    g_array_unref(publication->pages);
    json_decref(publication->checksums);
    g_free(publication);
}

static char *checksum_of(Str bytes) {
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes.data, bytes.length);
}

static void add_page(Publication *publication, const char *path, Str bytes) {
    Page page = {.path = g_build_filename(publication->folder, path, NULL),
                 .bytes = g_bytes_new(bytes.data, bytes.length)};
    const char *name = strrchr(page.path, '/') + 1;
    page.draft = g_strdup_printf("%.*s.%s.draft", (int)(name - page.path), page.path, name);
    g_array_append_val(publication->pages, page);
}

void publication_add(Publication *publication, const char *path, Str bytes) {
    g_autofree char *checksum = checksum_of(bytes);
    json_object_set_new(publication->checksums, path, json_string(checksum));
    add_page(publication, path, bytes);
}

static bool write_draft(const Page *page, GError **error) {
    g_autofree char *folder = g_path_get_dirname(page->path);
    unlink(page->draft);
    FILE *file = g_mkdir_with_parents(folder, 0777) == 0 ? fopen(page->draft, "wbx") : NULL;
    if (!file) return cannot_write(error, page->path);
    size_t length;
    const void *bytes = g_bytes_get_data(page->bytes, &length);
    bool written = length == 0 || fwrite(bytes, length, 1, file) == 1;
    return (fclose(file) == 0 && written) || cannot_write(error, page->path);
}

static bool has_checksum(const char *path, const json_t *checksum) {
    g_autofree char *bytes = NULL;
    size_t length;
    if (!checksum || !g_file_get_contents(path, &bytes, &length, NULL)) return false;
    g_autofree char *actual = checksum_of((Str){bytes, length});
    return g_strcmp0(actual, json_string_value(checksum)) == 0;
}

static bool keep_aside(const char *path, GString *notices, GError **error) {
    for (int n = 1;; n++) {
        g_autofree char *kept = g_strdup_printf("%s.kept-%d", path, n);
        if (g_file_test(kept, G_FILE_TEST_EXISTS)) continue;
        g_string_append_printf(notices, "%s held work of your own, which is now in %s.\n", path,
                               kept);
        return rename(path, kept) == 0 || cannot_write(error, kept);
    }
}

/* Saves what is in the way and not ours; removes what is ours and no longer wanted. */
static bool make_room(const Publication *publication, json_t *earlier, GString *notices,
                      GError **error) {
    const char *name;
    json_t *checksum;
    json_object_foreach(publication->checksums, name, checksum) {
        g_autofree char *path = g_build_filename(publication->folder, name, NULL);
        bool foreign = g_file_test(path, G_FILE_TEST_EXISTS) &&
                       !has_checksum(path, json_object_get(earlier, name)) &&
                       !has_checksum(path, checksum);
        if (foreign && !keep_aside(path, notices, error)) return false;
    }
    json_object_foreach(earlier, name, checksum) {
        if (json_object_get(publication->checksums, name) || strstr(name, "../")) continue;
        g_autofree char *path = g_build_filename(publication->folder, name, NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        if (has_checksum(path, checksum) && unlink(path) == 0) rmdir(folder); /* if now empty */
    }
    return true;
}

bool publication_commit(Publication *publication, GString *notices, GError **error) {
    g_autofree char *manifest = g_build_filename(publication->folder, MANIFEST, NULL);
    json_auto_t *earlier = json_load_file(manifest, 0, NULL);
    g_autofree char *checksums = json_dumps(publication->checksums, JSON_INDENT(1));
    add_page(publication, MANIFEST, str_of(checksums));

    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const Page *pages = &g_array_index(publication->pages, Page, 0);
    guint count = publication->pages->len;
    bool whole = true;
    for (guint i = 0; whole && i < count; i++) whole = write_draft(&pages[i], error);
    whole = whole && make_room(publication, earlier, notices, error);
    for (guint i = 0; whole && i < count; i++)
        whole = rename(pages[i].draft, pages[i].path) == 0 || cannot_write(error, pages[i].path);
    for (guint i = 0; !whole && i < count; i++) unlink(pages[i].draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return whole;
}
