#include "grade/report_files.h"

#include "base/file.h"
#include "lab/languages.h"

static bool is_named_as_ours(const char *inside) {
    static const char *const starts[] = {
        REPORT_PAGE,         REPORT_GRADES,       REPORT_NOTES,         REPORT_ROSTER,
        REPORT_FEEDBACK_ZIP, REPORT_STUDENTS "/", REPORT_SIMILARITY "/"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(inside, starts[i])) return true;
    return false;
}

bool report_is_beside_answer(const char *path) {
    if (is_named_as_ours(path)) return false;
    return file_has_suffix(path, ".lua") || file_has_suffix(path, ".redis") ||
           file_has_suffix(path, ".faults") || file_has_suffix(path, ".zip") || language_of(path);
}

/* The teacher's notes go with the report, unless it was written into a student's folder. */
static void mark_report(bool *ours, const char *const *paths, size_t count, size_t one_of_them,
                        const char *folder) {
    size_t first = one_of_them, end = one_of_them;
    while (first > 0 && g_str_has_prefix(paths[first - 1], folder)) first--;
    bool shared = !*folder;
    for (; end < count && g_str_has_prefix(paths[end], folder); end++) continue;
    for (size_t i = first; i < end; i++) {
        ours[i] |= is_named_as_ours(paths[i] + strlen(folder));
        shared |= report_is_beside_answer(paths[i] + strlen(folder));
    }
    for (size_t i = first; !shared && i < end; i++) ours[i] = true;
}

static bool holds(GHashTable *all, const char *folder, const char *name) {
    g_autofree char *path = g_strconcat(folder, name, NULL);
    return g_hash_table_contains(all, path);
}

bool *report_files_among(const char *const *paths, size_t count) {
    bool *ours = g_new0(bool, count + 1);
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) g_hash_table_add(all, (char *)paths[i]);
    for (size_t i = 0; i < count; i++) {
        const char *slash = strrchr(paths[i], '/'), *name = slash ? slash + 1 : paths[i];
        if (ours[i] || strcmp(name, REPORT_GRADES) != 0) continue;
        g_autofree char *folder = g_strndup(paths[i], (size_t)(name - paths[i]));
        if (holds(all, folder, REPORT_PAGE) && holds(all, folder, REPORT_NOTES))
            mark_report(ours, paths, count, i, folder);
    }
    return ours;
}
