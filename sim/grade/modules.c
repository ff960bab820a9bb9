#include "grade/modules.h"

#include "base/limits.h"

GHashTable *modules_beside(const File *answer, const GPtrArray *files, const char *suffix) {
    GHashTable *modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    const char *own = listing_own_path(answer), *slash = strrchr(own, '/');
    size_t folder = slash ? (size_t)(slash + 1 - own) : 0, bytes = 0;
    g_autoptr(GRegex) importable =
        g_regex_new("^(?:(?!\\d)\\w{1,80}/){0,8}(?!\\d)\\w{1,80}\\.\\w+\\z", 0, 0, NULL);
    for (guint i = 0; i < files->len; i++) {
        const char *path = listing_own_path(files->pdata[i]);
        if (g_hash_table_size(modules) == LIMIT_PYTHON_MODULES || bytes > LIMIT_PYTHON_MODULE_BYTES)
            break;
        if (files->pdata[i] == answer || strncmp(path, own, folder) != 0 ||
            !g_str_has_suffix(path, suffix) || !g_utf8_validate(path, -1, NULL) ||
            !g_regex_match(importable, path + folder, 0, NULL))
            continue;
        GBytes *text = listing_read(files->pdata[i], LIMIT_ANSWER_BYTES, NULL);
        if (!text) continue;
        bytes += g_bytes_get_size(text);
        g_hash_table_insert(modules, g_strdup(path + folder), text);
    }
    return modules;
}

Source *modules_find(void *modules, const char *path) {
    GBytes *text = g_hash_table_lookup(modules, path);
    return text ? source_new(path, str_of_bytes(text), NULL) : NULL;
}
