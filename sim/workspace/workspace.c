#include "workspace/workspace.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"

/* Both paths are canonical. */
static void append_way(GString *out, const char *from, const char *to) {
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
static bool enrol(const char *workspace, const char *course, char **folders, GError **error) {
    g_auto(GStrv) present = workspace_labs(workspace, NULL);
    if (present && g_strv_equal((const char *const *)present, (const char *const *)folders))
        return true;
    if (present && has_handout_of(workspace, present) && !has_handout_of(workspace, folders))
        return status_fail(error, STATUS_USAGE,
                           "%s is a workspace for another course. Give this one a new folder.",
                           workspace);
    g_autofree char *base = g_canonicalize_filename(workspace, NULL);
    g_autofree char *path = g_build_filename(workspace, WORKSPACE_COURSE_FILE, NULL);
    g_autoptr(GString) places = g_string_new(NULL);
    g_string_printf(places, "# This workspace's labs are in the first of these that exists.\n%s\n",
                    course);
    append_way(places, base, course);
    return g_file_set_contents(path, places->str, -1, error);
}

/* Takes the source, which is NULL if it could not be had. */
static bool add(const char *workspace, const char *name, Source *source, Furnished *furnished,
                GError **error) {
    g_autofree char *path = g_build_filename(workspace, name, NULL);
    bool added = source && file_create(path, (Str){source->text, source->length}, error);
    furnished->added += added;
    source_free(source);
    return added;
}

static bool add_lab(const char *workspace, const char *folder, uint64_t seed, Furnished *furnished,
                    GError **error) {
    g_autoptr(Lab) lab = lab_load(folder, error);
    if (!lab) return false;
    g_autofree char *handout = g_strconcat(lab->name, ".md", NULL);
    g_autofree char *answer = lab_answer_name(lab);
    furnished->labs++;
    return (file_is_in(workspace, handout) ||
            add(workspace, handout, lab_read(lab, "README.md", error), furnished, error)) &&
           (file_is_in(workspace, answer) ||
            add(workspace, answer, lab_starter(lab, seed, error), furnished, error));
}

bool workspace_furnish(const char *workspace, const char *course, uint64_t seed,
                       Furnished *furnished, GError **error) {
    g_autofree char *whole = course ? g_canonicalize_filename(course, NULL) : NULL;
    g_auto(GStrv) folders = course ? lab_list(whole) : workspace_labs(workspace, error);
    if (!folders) return false;
    if (!*folders)
        return status_fail(error, course ? STATUS_USAGE : STATUS_BROKEN,
                           "%s has no labs: no folder in it holds a lab.lua.",
                           course ? course : "The built-in course");
    if (!file_make_folder(workspace, error)) return false;
    if (course && !enrol(workspace, whole, folders, error)) return false;
    for (char **folder = folders; *folder; folder++)
        if (!add_lab(workspace, *folder, seed, furnished, error)) return false;
    return true;
}
