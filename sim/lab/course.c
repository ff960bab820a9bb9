#include "lab/course.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "lab/catalog.h"

/* The course file lists where the course may be: by its full path, which holds when the workspace
 * is copied alone, and from the workspace, which holds when the two are moved together. */
static char **follow(const char *workspace, GError **error) {
    g_autofree char *path = g_build_filename(workspace, WORKSPACE_COURSE_FILE, NULL);
    g_autoptr(Source) places = source_read(path, LIMIT_ANSWER_BYTES, error);
    if (!places) return NULL;
    g_autofree char *base = g_canonicalize_filename(workspace, NULL);
    Str rest = {places->text, places->length}, line;
    while (source_next_line(&rest, &line)) {
        if (!text_trim(line).length || line.data[0] == '#') continue;
        g_autofree char *place = g_strndup(line.data, line.length);
        g_autofree char *course = g_canonicalize_filename(place, base);
        g_auto(GStrv) folders = lab_list(course);
        if (*folders) return g_steal_pointer(&folders);
    }
    fail_at(error, STATUS_USAGE, places, 0,
            "this workspace's labs are no longer where this file says. Tell it their new "
            "place:\n    streamlab start {folder} --course FOLDER",
            PLACE(folder, workspace));
    return NULL;
}

char **workspace_labs(const char *workspace, GError **error) {
    return file_is_in(workspace, WORKSPACE_COURSE_FILE) ? follow(workspace, error) : lab_list(NULL);
}
