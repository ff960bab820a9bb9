/* Opening the labs to be graded, once, before any process is forked. */
#include "base/limits.h"
#include "base/text.h"
#include "grade/likeness.h"
#include "grade/marks.h"

static void assignment_free(gpointer pointer) {
    Assignment *assignment = pointer;
    g_free(assignment->name);
    g_free(assignment->folder);
    lab_free(assignment->lab);
    g_free(assignment->trouble);
    json_decref(assignment->solutions);
    g_free(assignment);
}

static char *safe_copy(const char *text) {
    GString *safe = g_string_new(NULL);
    text_append_safe(safe, str_of(text));
    return g_string_free(safe, FALSE);
}

static json_t *read_solutions(const Lab *lab) {
    json_t *solutions = json_object();
    if (lab->kind == LAB_PREDICT) return solutions; /* every right prediction reads the same */
    g_auto(GStrv) paths = lab_files(lab, "solutions");
    for (char **path = paths; *path; path++) {
        g_autoptr(Source) source = source_read(*path, LIMIT_ANSWER_BYTES, NULL);
        if (!source) continue; /* `streamlab test` is what reports that */
        g_autofree char *essence = likeness_essence(source->text, lab->kind == LAB_CODE);
        g_autofree char *name = safe_copy(strrchr(*path, '/') + 1);
        json_object_set_new(solutions, essence, json_sprintf("solutions/%s", name));
    }
    return solutions;
}

static bool add_assignment(GPtrArray *assignments, const char *given, GError **error) {
    g_autofree char *folder = g_canonicalize_filename(given, NULL);
    g_autofree char *name = safe_copy(strrchr(folder, '/') + 1);
    for (guint i = 0; i < assignments->len; i++) {
        const Assignment *earlier = assignments->pdata[i];
        if (strcmp(earlier->name, name) != 0) continue;
        return strcmp(earlier->folder, folder) == 0 ||
               status_fail(error, STATUS_USAGE, "Two labs are called %s: %s and %s. Rename one.",
                           name, earlier->folder, folder);
    }
    g_autoptr(GError) trouble = NULL;
    Lab *lab = lab_load(given, &trouble);
    Assignment *assignment = g_new(Assignment, 1);
    *assignment =
        (Assignment){g_steal_pointer(&name), g_steal_pointer(&folder), lab,
                     lab ? NULL : safe_copy(trouble->message), lab ? read_solutions(lab) : NULL};
    g_ptr_array_add(assignments, assignment);
    return true;
}

GPtrArray *assignments_open(char **names, GError **error) {
    g_autoptr(GPtrArray) assignments = g_ptr_array_new_with_free_func(assignment_free);
    for (; *names; names++) {
        g_auto(GStrv) course = g_file_test(*names, G_FILE_TEST_IS_DIR) ? lab_list(*names) : NULL;
        for (char **folder = course; folder && *folder; folder++)
            if (!add_assignment(assignments, *folder, error)) return NULL;
        if (course && *course) continue;
        g_autofree char *folder = lab_find(*names, error);
        if (!folder || !add_assignment(assignments, folder, error)) return NULL;
    }
    return g_steal_pointer(&assignments);
}
