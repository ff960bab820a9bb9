/* Finding labs, and the files in them. */
#include "base/kit.h"
#include "base/text.h"
#include "lab/lab.h"

static bool is_lab(const char *folder) {
    g_autofree char *file = g_build_filename(folder, "lab.lua", NULL);
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The paths in the folder that end in `suffix`, or with no suffix the labs there, in order. */
static char **list(const char *folder, const char *suffix) {
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && (suffix ? g_str_has_suffix(name, suffix) : is_lab(path)))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, by_name);
    g_ptr_array_add(paths, NULL);
    return (char **)g_ptr_array_free(paths, FALSE);
}

char **lab_list(const char *course) {
    g_autofree char *built_in = kit_path("labs");
    return list(course ? course : built_in, NULL);
}

char **lab_files(const Lab *lab, const char *subfolder) {
    g_autofree char *folder = g_build_filename(lab->folder, subfolder, NULL);
    return list(folder, lab_suffix(lab));
}

/* "13-xclaim" answers to that, to "13" and to "xclaim". */
static const char *after_number(const char *name) {
    size_t digits = strspn(name, "0123456789");
    return digits && name[digits] == '-' ? name + digits + 1 : name;
}

static bool answers_to(const char *name, const char *typed) {
    guint64 number;
    if (g_ascii_string_to_unsigned(typed, 10, 0, G_MAXUINT, &number, NULL))
        return g_ascii_isdigit(name[0]) && g_ascii_strtoull(name, NULL, 10) == number;
    return !g_ascii_strcasecmp(name, typed) || !g_ascii_strcasecmp(after_number(name), typed);
}

char *lab_find(const char *name, GError **error) {
    if (is_lab(name)) return g_strdup(name);
    g_auto(GStrv) folders = lab_list(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **folder = folders; *folder; folder++) {
        char *own_name = strrchr(*folder, '/') + 1;
        if (answers_to(own_name, name)) return g_strdup(*folder);
        g_ptr_array_add(names, own_name);
        g_ptr_array_add(names, (char *)after_number(own_name));
    }
    g_ptr_array_add(names, NULL);
    const char *nearest = text_nearest(name, (const char *const *)names->pdata);
    if (nearest)
        status_fail(error, STATUS_USAGE, "There is no lab '%s'. Did you mean '%s'?", name, nearest);
    else
        status_fail(error, STATUS_USAGE, "There is no lab '%s'. 'streamlab' lists them.", name);
    return NULL;
}
