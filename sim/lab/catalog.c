#include "lab/catalog.h"

#include "base/file.h"
#include "base/kit.h"
#include "base/limits.h"
#include "base/os.h"
#include "base/text.h"
#include "lab/course.h"
#include "lab/kinds.h"
#include "lab/likeness.h"
#include "lab/load.h"
#include "lab/predict.h"
#include "lab/translated.h"

bool lab_is_at(const char *folder) {
    return file_is_in(folder, "lab.lua");
}

char **lab_list(const char *course) {
    g_autofree char *folder = course ? g_canonicalize_filename(course, NULL) : kit_path("labs");
    if (lab_is_at(folder)) return g_strdupv((char *[]){folder, NULL});
    g_auto(GStrv) paths = file_list(folder);
    g_autoptr(GStrvBuilder) labs = g_strv_builder_new();
    for (char **path = paths; *path; path++)
        if (lab_is_at(*path)) g_strv_builder_add(labs, *path);
    return g_strv_builder_end(labs);
}

static bool is_workspace_suffix(const char *suffix) {
    for (const LabKind *kind = lab_kinds; kind->name; kind++)
        if (g_strv_contains(kind->suffixes, suffix)) return true;
    return strcmp(suffix, ".md") == 0;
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
    /* In a workspace, a shell completes "13" to the name of the handout or of the answer. */
    if (g_str_has_prefix(typed, name) && is_workspace_suffix(typed + strlen(name)))
        return file_is_in(".", typed);
    return !g_ascii_strcasecmp(name, typed) || !g_ascii_strcasecmp(after_number(name), typed);
}

/* The folder that answers to `typed`; the names that do not are added to `names`. */
static char *look_among(char **folders, const char *typed, GPtrArray *names) {
    for (; *folders; folders++) {
        char *name = strrchr(*folders, '/') + 1;
        if (answers_to(name, typed)) return g_strdup(*folders);
        g_ptr_array_add(names, name);
        g_ptr_array_add(names, (char *)after_number(name));
    }
    return NULL;
}

char *lab_find(const char *name, GError **error) {
    if (*name && lab_is_at(name)) return g_strdup(name);
    g_auto(GStrv) course = workspace_labs(".", error);
    if (!course) return NULL;
    g_auto(GStrv) built_in = lab_list(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    char *folder = look_among(course, name, names);
    if (folder || (folder = look_among(built_in, name, names))) return folder;
    g_ptr_array_add(names, NULL);
    const char *nearest = text_nearest(name, (const char *const *)names->pdata);
    if (nearest)
        fail_with(error, STATUS_USAGE, "There is no lab '{name}'. Did you mean '{nearest}'?",
                  PLACE(name, name), PLACE(nearest, nearest));
    else
        fail_with(error, STATUS_USAGE, "There is no lab '{name}'. 'streamlab' lists them.",
                  PLACE(name, name));
    return NULL;
}

Lab *lab_open(const char *name, GError **error) {
    g_autofree char *folder = lab_find(name, error);
    return folder ? lab_load(folder, error) : NULL;
}

bool lab_is_starter(Lab *lab, const Source *answer) {
    g_autoptr(Source) starter =
        translated_starter(lab, answer->name, predict_starter_seed(answer), NULL);
    if (!starter) return false;
    g_autofree char *given = likeness_essence(starter->text, syntax_of(answer->name));
    g_autofree char *found = likeness_essence(answer->text, syntax_of(answer->name));
    return strcmp(given, found) == 0;
}

/* Greater for the file that is more likely meant, and 0 if there is none. */
static uint64_t answer_rank(Lab *lab, const char *suffix) {
    g_autofree char *name = g_strconcat(lab->name, suffix, NULL);
    OsFile file;
    if (!os_file_describe(name, &file)) return 0;
    g_autoptr(Source) answer = source_read(name, LIMIT_ANSWER_BYTES, NULL);
    bool is_worked_on = !answer || !lab_is_starter(lab, answer);
    return (uint64_t)is_worked_on << 63 | (1 + file.written_us);
}

char *lab_answer_name(Lab *lab) {
    const char *best = lab_suffix(lab);
    for (const char *const *other = lab->kind->suffixes + 1; *other; other++) {
        uint64_t rank = answer_rank(lab, *other);
        if (rank && rank >= answer_rank(lab, best)) best = *other;
    }
    return g_strconcat(lab->name, best, NULL);
}

/* A demo can share its name with a lab, as xclaim does with 13-xclaim. */
static bool is_answered_here(const char *name) {
    g_autoptr(Lab) lab = lab_open(name, NULL);
    g_autofree char *answer = lab ? lab_answer_name(lab) : NULL;
    return answer && file_is_in(".", answer);
}

char *demo_find(const char *name) {
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR) || (*name && lab_is_at(name))) return NULL;
    if (g_path_is_absolute(name) || g_str_has_prefix(name, "..")) return NULL;
    g_autofree char *demos = kit_path("labs/demos"), *typed = g_canonicalize_filename(name, "/");
    const char *const folders[] = {"/labs/demos", "/demos", NULL};
    if (g_strv_contains(folders, typed))
        return g_file_test(name, G_FILE_TEST_EXISTS) ? NULL : g_steal_pointer(&demos);

    g_autofree char *folder = g_path_get_dirname(typed), *base = g_path_get_basename(typed);
    bool is_bare = strcmp(base, name) == 0;
    if (!is_bare && !g_strv_contains(folders, folder)) return NULL;
    g_autofree char *script = g_strconcat(base, file_has_suffix(base, ".lua") ? "" : ".lua", NULL);
    if (!file_is_in(demos, script) || (is_bare && is_answered_here(name))) return NULL;
    return g_build_filename(demos, script, NULL);
}

char *lab_argument(const Lab *lab) {
    g_autofree char *number = g_strndup(lab->name, strspn(lab->name, "0123456789"));
    g_autofree char *own = g_canonicalize_filename(lab->folder, NULL);
    const char *const choices[] = {number, lab->name};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        g_autofree char *found = *choices[i] ? lab_find(choices[i], NULL) : NULL;
        g_autofree char *whole = found ? g_canonicalize_filename(found, NULL) : NULL;
        if (g_strcmp0(whole, own) == 0) return g_strdup(choices[i]);
    }
    return g_strdup(lab->folder);
}
