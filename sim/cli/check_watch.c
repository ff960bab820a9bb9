/* streamlab check --watch. It looks at the files ten times a second, which works on every file
 * system and whichever way an editor saves. */
#include <stdio.h>

#include "base/file.h"
#include "base/os.h"
#include "cli/check.h"
#include "cli/cli.h"
#include "cli/overview.h"
#include "lab/catalog.h"
#include "lab/target.h"

enum { GLANCE_US = 100000 };

/* Waits until one of the files has changed and then come to rest, and returns its index. */
static guint await_save(char **paths, uint64_t *stamps) {
    cli_tell(stdout, "\nWaiting for a save. Ctrl-C ends this.");
    fflush(stdout);
    for (int changed = -1;; g_usleep(GLANCE_US)) {
        bool at_rest = true;
        for (int i = 0; paths[i]; i++) {
            uint64_t stamp = file_stamp(paths[i]);
            if (stamp == stamps[i] || stamp == 0) continue;
            stamps[i] = stamp;
            changed = i;
            at_rest = false;
        }
        if (changed >= 0 && at_rest) return (guint)changed;
    }
}

/* An error is one more thing that the next save may put right. */
static Status check_afresh(const char *lab, const char *file, CheckOptions options) {
    fputs(os_output_is_terminal() ? "\033[H\033[2J" : "\n", stdout);
    g_autoptr(GError) error = NULL;
    Status status = check_answer(lab, file, options, NULL, &error);
    fflush(stdout);
    if (error) cli_report(error);
    return status;
}

static Status watch_file(const char *lab, const char *file, CheckOptions options, GError **error) {
    uint64_t stamp = file_stamp(file);
    g_autoptr(Target) readable = target_open_lab(lab, file, error);
    if (!readable) return STATUS_USAGE;
    for (;;) {
        check_afresh(lab, file, options);
        await_save((char *[]){(char *)file, NULL}, &stamp);
    }
}

static bool find_standing(const GArray *standings, const char *lab, guint *index, GError **error) {
    g_autofree char *folder = lab_find(lab, error);
    g_autofree char *whole = folder ? g_canonicalize_filename(folder, NULL) : NULL;
    for (*index = 0; whole && *index < standings->len; ++*index)
        if (!strcmp(g_array_index(standings, Standing, *index).folder, whole)) return true;
    return whole && fail_with(error, STATUS_USAGE,
                              "{lab} is not in this workspace. Name the file to watch:\n"
                              "    streamlab check LAB FILE --watch",
                              PLACE(lab, lab));
}

/* Says which lab is next, counting from this one. False if there is none. */
static bool move_on(const GArray *standings, guint from) {
    const Standing *next = progress_next(standings, from);
    g_autoptr(GString) out = g_string_new("\n");
    overview_append_next(out, next);
    cli_print(out);
    return next != NULL;
}

static void follow(GArray *standings, guint at, bool check_first, CheckOptions options) {
    g_autofree char **answers = g_new0(char *, standings->len + 1);
    g_autofree uint64_t *stamps = g_new0(uint64_t, standings->len);
    for (guint i = 0; i < standings->len; i++) {
        char *answer = g_array_index(standings, Standing, i).answer;
        answers[i] = answer ? answer : "";
        stamps[i] = file_stamp(answers[i]);
    }
    for (bool checks = check_first;; checks = true) {
        Standing *standing = &g_array_index(standings, Standing, at);
        if (checks)
            standing->mark.kind = check_afresh(standing->folder, standing->answer, options)
                                      ? MARK_FAILS
                                      : MARK_PASSES;
        if (standing->mark.kind != MARK_FAILS && !move_on(standings, at)) return;
        at = await_save(answers, stamps);
    }
}

Status check_watch(const char *lab, const char *file, CheckOptions options, GError **error) {
    if (file) return watch_file(lab, file, options, error);
    g_autoptr(GArray) standings = check_workspace_standings(options, error);
    guint at = 0;
    if (!standings || (lab && !find_standing(standings, lab, &at, error))) return STATUS_USAGE;
    const Standing *next = progress_next(standings, 0);
    if (!lab && next) at = (guint)(next - &g_array_index(standings, Standing, 0));
    follow(standings, at, lab || (next && next->mark.kind >= MARK_FAILS), options);
    return STATUS_OK;
}
