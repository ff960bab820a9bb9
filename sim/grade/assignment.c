#include "grade/assignment.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "lab/catalog.h"
#include "lab/kinds.h"
#include "lab/likeness.h"
#include "lab/load.h"

static void assignment_free(gpointer pointer) {
    Assignment *assignment = pointer;
    g_free(assignment->name);
    g_free(assignment->folder);
    lab_free(assignment->lab);
    g_free(assignment->trouble);
    g_hash_table_unref(assignment->solutions);
    g_free(assignment);
}

void assignments_free(Assignments *assignments) {
    if (!assignments) return;
    g_ptr_array_unref(assignments->graded);
    g_ptr_array_unref(assignments->known);
    g_hash_table_unref(assignments->owners);
    g_free(assignments);
}

static char *safe_base_name(const char *path) {
    GString *safe = g_string_new(NULL);
    text_append_safe(safe, str_of(strrchr(path, '/') + 1));
    return g_string_free(safe, FALSE);
}

char *assignment_essence(const Source *source) {
    return likeness_essence(source->text, syntax_of(source->name));
}

/* NULL if the file cannot be read: `streamlab test` is what reports that. */
static char *essence_of_file(const char *path) {
    g_autoptr(Source) source = source_read(path, LIMIT_ANSWER_BYTES, NULL);
    return source ? assignment_essence(source) : NULL;
}

static void read_solutions(Assignment *assignment) {
    if (assignment->lab->kind->write_worksheet) return; /* every right prediction reads the same */
    g_auto(GStrv) paths = lab_files(assignment->lab, "solutions");
    for (char **path = paths; *path; path++) {
        char *essence = essence_of_file(*path);
        g_autofree char *name = safe_base_name(*path);
        if (essence)
            g_hash_table_insert(assignment->solutions, essence,
                                g_strconcat("solutions/", name, NULL));
    }
}

static bool add_assignment(GPtrArray *graded, const char *given, GError **error) {
    g_autofree char *folder = g_canonicalize_filename(given, NULL);
    g_autofree char *name = safe_base_name(folder);
    for (guint i = 0; i < graded->len; i++) {
        const Assignment *earlier = graded->pdata[i];
        if (strcmp(earlier->name, name) != 0) continue;
        return strcmp(earlier->folder, folder) == 0 ||
               fail_with(error, STATUS_USAGE,
                         "Two labs are called {name}: {first} and {second}. Rename one.",
                         PLACE(name, name), PLACE(first, earlier->folder), PLACE(second, folder));
    }
    g_autoptr(GError) trouble = NULL;
    Lab *lab = lab_load(given, &trouble);
    Assignment *assignment = g_new(Assignment, 1);
    *assignment =
        (Assignment){.name = g_steal_pointer(&name),
                     .folder = g_steal_pointer(&folder),
                     .suffixes = (lab ? lab->kind : lab_kinds)->suffixes,
                     .lab = lab,
                     .trouble = lab ? NULL : g_strdup(trouble->message),
                     .solutions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    for (guint i = 0; lab && i < lab->checks->len; i++)
        assignment->max_score += ((const Check *)lab->checks->pdata[i])->points;
    if (lab) read_solutions(assignment);
    g_ptr_array_add(graded, assignment);
    return true;
}

static void learn_file(Assignments *assignments, const char *path, char *lab_name) {
    g_autofree char *essence = essence_of_file(path);
    if (essence && *essence && !g_hash_table_contains(assignments->owners, essence))
        g_hash_table_insert(assignments->owners, g_steal_pointer(&essence), lab_name);
}

static void learn_lab(Assignments *assignments, const char *folder) {
    g_autofree char *found = safe_base_name(folder);
    if (g_ptr_array_find_with_equal_func(assignments->known, found, g_str_equal, NULL)) return;
    char *name = g_steal_pointer(&found);
    g_ptr_array_add(assignments->known, name);
    g_autofree char *solutions = g_build_filename(folder, "solutions", NULL);
    g_auto(GStrv) solved = file_list(solutions);
    g_auto(GStrv) paths = file_list(folder);
    for (char **path = solved; *path; path++) learn_file(assignments, *path, name);
    for (char **path = paths; *path; path++)
        if (g_str_has_prefix(strrchr(*path, '/'), "/starter."))
            learn_file(assignments, *path, name);
}

static void learn_course(Assignments *assignments, const char *course) {
    g_auto(GStrv) folders = lab_list(course);
    for (char **folder = folders; *folder; folder++) learn_lab(assignments, *folder);
}

/* The labs being graded come first, so that a file which two labs share counts as theirs. */
static void learn_labs(Assignments *assignments) {
    Assignment **graded = (Assignment **)assignments->graded->pdata;
    guint count = assignments->graded->len;
    for (guint i = 0; i < count; i++) learn_lab(assignments, graded[i]->folder);
    for (guint i = 0; i < count; i++) {
        g_autofree char *course = g_path_get_dirname(graded[i]->folder);
        learn_course(assignments, course);
    }
    learn_course(assignments, NULL);
    for (guint i = 0; i < count; i++) {
        g_autoptr(Source) starter = graded[i]->lab ? lab_starter(graded[i]->lab, 1, NULL) : NULL;
        graded[i]->heading = starter ? assignments_heading_of(assignments, starter) : NULL;
    }
}

Assignments *assignments_open(char **names, GError **error) {
    g_autoptr(Assignments) assignments = g_new(Assignments, 1);
    *assignments = (Assignments){g_ptr_array_new_with_free_func(assignment_free),
                                 g_ptr_array_new_with_free_func(g_free),
                                 g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (; *names; names++) {
        g_auto(GStrv) course = g_file_test(*names, G_FILE_TEST_IS_DIR) ? lab_list(*names) : NULL;
        for (char **folder = course; folder && *folder; folder++)
            if (!add_assignment(assignments->graded, *folder, error)) return NULL;
        if (course && *course) continue;
        g_autofree char *folder = lab_find(*names, error);
        if (!folder || !add_assignment(assignments->graded, folder, error)) return NULL;
    }
    learn_labs(assignments);
    return g_steal_pointer(&assignments);
}

const char *assignments_heading_of(const Assignments *assignments, const Source *source) {
    const char *after_sign = source->text + strspn(source->text, "-# ");
    for (guint i = 0; after_sign > source->text && i < assignments->known->len; i++) {
        const char *name = assignments->known->pdata[i];
        if (!g_str_has_prefix(after_sign, name)) continue;
        gunichar next = g_utf8_get_char(after_sign + strlen(name)); /* a translation has its own */
        if (next == '.' || (next > 0x7f && g_unichar_ispunct(next))) return name;
    }
    return NULL;
}

bool assignment_is_starter(const Assignment *assignment, const Source *source) {
    return assignment->lab && lab_is_starter(assignment->lab, source);
}
