#include "workspace/workspace.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "lab/catalog.h"
#include "lab/languages.h"
#include "lab/load.h"
#include "lab/translated.h"

/* Appends the relative path from one folder to another. Both paths are canonical. */
static void append_way(GString *out, const char *from, const char *to) {
    g_assert(g_path_is_absolute(from) && g_path_is_absolute(to));
    g_auto(GStrv) up = g_strsplit(from, "/", -1);
    g_auto(GStrv) down = g_strsplit(to, "/", -1);
    size_t shared = 0;
    while (up[shared] && !g_strcmp0(up[shared], down[shared])) shared++;
    g_autofree char *rest = g_strjoinv("/", down + shared);
    for (; up[shared]; shared++) g_string_append(out, "../");
    g_string_append_printf(out, "%s\n", *rest ? rest : ".");
}

static bool has_handout_of(const char *workspace, char **folders) {
    for (; *folders; folders++) {
        g_autofree char *handout = g_strconcat(strrchr(*folders, '/') + 1, ".md", NULL);
        if (file_is_in(workspace, handout)) return true;
    }
    return false;
}

/* Records the course, unless the workspace is at work on another. */
static bool record_course(const char *workspace, const char *course, char **folders,
                          GError **error) {
    g_auto(GStrv) present = workspace_labs(workspace, NULL);
    if (present && g_strv_equal((const char *const *)present, (const char *const *)folders))
        return true;
    if (present && has_handout_of(workspace, present) && !has_handout_of(workspace, folders))
        return fail_with(error, STATUS_USAGE,
                         "{folder} is a workspace for another course. Give this one a new folder.",
                         PLACE(folder, workspace));
    g_autofree char *base = g_canonicalize_filename(workspace, NULL);
    g_autofree char *path = g_build_filename(workspace, WORKSPACE_COURSE_FILE, NULL);
    g_autoptr(GString) places = g_string_new(NULL);
    g_string_printf(places, "# This workspace's labs are in the first of these that exists.\n%s\n",
                    course);
    append_way(places, base, course);
    return file_replace(path, str_of_buffer(places), error);
}

/* An empty file holds nobody's work, so it counts as lacking. A link is left alone. */
static bool is_lacking(const char *path, WorkspaceChanges *changes) {
    if (!file_name_is_taken(path) || file_is_empty(path)) return true;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        say_to(changes->warnings,
               "{file} is a link to a file that does not exist. Mend the link, or remove it and "
               "run this again.\n",
               PLACE(file, path));
    return false;
}

/* Takes the source, which is NULL if it could not be had. */
static bool add(const char *path, Source *taken, WorkspaceChanges *changes, GError **error) {
    g_autoptr(Source) source = taken;
    if (!source) return false;
    bool empty = file_is_empty(path);
    if (empty && !source->length) return true;
    changes->added++;
    return (empty ? file_replace : file_create)(path, source_bytes(source), error);
}

/* The suffix of the first answer that is not in Lua, or NULL. */
static const char *suffix_in_use(const char *workspace, char **folders) {
    for (; *folders; folders++)
        for (const Language *const *language = languages; *language; language++) {
            g_autofree char *name =
                g_strconcat(strrchr(*folders, '/') + 1, (*language)->suffix, NULL);
            if (file_is_in(workspace, name)) return (*language)->suffix;
        }
    return NULL;
}

typedef struct {
    const char *asked, *in_use; /* suffixes, or NULL */
    uint64_t seed;
} StarterChoice;

static const char *suffix_for(const Lab *lab, const char *stem, StarterChoice choice,
                              GString *warnings) {
    for (const char *const *suffix = lab->kind->suffixes; !choice.asked && *suffix; suffix++) {
        g_autofree char *answer = g_strconcat(stem, *suffix, NULL);
        if (file_name_is_taken(answer)) return *suffix;
    }
    const char *wanted = choice.asked ? choice.asked : choice.in_use;
    if (!wanted || !g_strv_contains(lab->kind->suffixes, wanted)) return lab_suffix(lab);
    g_autofree char *starter = lab_starter_path_in(lab, wanted);
    if (file_name_is_taken(starter)) return wanted;
    say_to(warnings, "{lab} has a starter only in Lua. It takes a {suffix} file all the same.\n",
           PLACE(lab, lab->name), PLACE(suffix, wanted));
    return lab_suffix(lab);
}

static bool add_lab(const char *workspace, const char *folder, StarterChoice choice,
                    WorkspaceChanges *changes, GError **error) {
    g_autoptr(Lab) lab = lab_load(folder, error);
    if (!lab) return false;
    g_autofree char *stem = g_build_filename(workspace, lab->name, NULL);
    g_autofree char *handout = g_strconcat(stem, ".md", NULL);
    const char *suffix = suffix_for(lab, stem, choice, changes->warnings);
    g_assert(g_strv_contains(lab->kind->suffixes, suffix)); /* or `check` would not find it */
    g_autofree char *answer = g_strconcat(stem, suffix, NULL);
    changes->labs++;
    return (!is_lacking(handout, changes) ||
            add(handout, translated_page(lab, "README.md", error), changes, error)) &&
           (!is_lacking(answer, changes) ||
            add(answer, translated_starter(lab, suffix, choice.seed, error), changes, error));
}

bool workspace_complete(const char *workspace, const char *course, const char *suffix,
                        uint64_t seed, WorkspaceChanges *changes, GError **error) {
    g_autofree char *whole = course ? g_canonicalize_filename(course, NULL) : NULL;
    g_auto(GStrv) folders = course ? lab_list(whole) : workspace_labs(workspace, error);
    if (!folders) return false;
    if (!*folders && course)
        return fail_with(error, STATUS_USAGE,
                         "{course} has no labs: no folder in it holds a lab.lua.",
                         PLACE(course, course));
    if (!*folders)
        return fail_with(error, STATUS_BROKEN,
                         "The built-in course has no labs: no folder in it holds a lab.lua.");
    if (!file_make_folder(workspace, error)) return false;
    if (course && !record_course(workspace, whole, folders, error)) return false;
    StarterChoice choice = {suffix, suffix_in_use(workspace, folders), seed};
    for (char **folder = folders; *folder; folder++)
        if (!add_lab(workspace, *folder, choice, changes, error)) return false;
    return true;
}
