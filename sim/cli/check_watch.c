/* streamlab check --watch. It looks at the files ten times a second, which works on every file
 * system and whichever way an editor saves. In between, it listens for a key. */
#include <stdio.h>

#include "base/file.h"
#include "base/os.h"
#include "cli/check.h"
#include "cli/cli.h"
#include "cli/overview.h"
#include "cli/show.h"
#include "explore/telling.h"
#include "lab/catalog.h"
#include "lab/target.h"

enum { LOOK_EVERY_MS = 100 };

typedef struct {
    const char *lab, *file;
    uint64_t stamp;
} WatchedFile;

typedef struct {
    CheckOptions options;
    GArray *files;     /* of WatchedFile */
    GArray *standings; /* one for each file; NULL when a single file was named */
    guint at;          /* the file that the keys are about */
    Target *target;    /* what was last checked there, and its verdict; either may be NULL */
    Verdict *verdict;
    guint hints_given;
    bool is_over;
} Watch;

static WatchedFile *watched_at(const Watch *watch, guint index) {
    return &g_array_index(watch->files, WatchedFile, index);
}

static void add_file(Watch *watch, const char *lab, const char *file) {
    WatchedFile watched = {lab, file, file ? file_stamp(file) : 0};
    g_array_append_val(watch->files, watched);
}

static void turn_to(Watch *watch, guint index) {
    g_clear_pointer(&watch->verdict, verdict_free);
    g_clear_pointer(&watch->target, target_free);
    if (index != watch->at) watch->hints_given = 0;
    watch->at = index;
}

static void clear_screen(void) {
    fputs(os_output_is_terminal() ? "\033[H\033[2J" : "\n", stdout);
    fflush(stdout);
}

/* Says which lab is next, counting from `start`. NULL, and the end, if all are passed. */
static const Standing *announce_next(Watch *watch, guint start) {
    const Standing *next = progress_next(watch->standings, start);
    g_autoptr(GString) out = g_string_new("\n");
    overview_append_next(out, next);
    cli_print(out);
    watch->is_over = !next;
    return next;
}

static guint index_of(const Watch *watch, const Standing *standing) {
    return (guint)(standing - &g_array_index(watch->standings, Standing, 0));
}

/* An error is one more thing that the next save may put right. */
static void check_file(Watch *watch, guint index) {
    turn_to(watch, index);
    clear_screen();
    g_autoptr(GError) error = NULL;
    watch->target =
        target_open_lab(watched_at(watch, index)->lab, watched_at(watch, index)->file, &error);
    if (watch->target) watch->verdict = check_target(watch->target, watch->options, &error);
    if (watch->verdict)
        check_print(watch->verdict, watch->options.shows_all);
    else
        cli_report(error);
    if (!watch->standings) return;
    bool passed = watch->verdict && watch->verdict->passed;
    g_array_index(watch->standings, Standing, index).mark.kind = passed ? MARK_PASSES : MARK_FAILS;
    if (passed) announce_next(watch, index);
}

static void give_hint(Watch *watch) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Lab) lab = lab_open(watched_at(watch, watch->at)->lab, &error);
    if (!lab)
        cli_report(error);
    else if (!lab->hints[0])
        cli_tell(stdout, "{lab} has no hints.", PLACE(lab, lab->name));
    else
        show_hint(lab, watch->hints_given++ % g_strv_length(lab->hints) + 1);
}

/* The window is a process of its own, so the watching goes on. */
static void open_viewer(Watch *watch) {
    const WatchedFile *watched = watched_at(watch, watch->at);
    const Result *failure = watch->verdict ? telling_failure(watch->verdict) : NULL;
    g_autofree char *program = os_program_path();
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, program ? program : "streamlab", "view", NULL);
    if (failure) g_strv_builder_add_many(words, "--replay", failure->token, NULL);
    g_strv_builder_add_many(words, "--", watched->lab, watched->file, NULL);
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autoptr(GError) error = NULL;
    if (g_spawn_async(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &error))
        cli_tell(stdout, "Opening the viewer.");
    else
        cli_report(error);
}

static void show_all(Watch *watch) {
    if (watch->verdict)
        check_print(watch->verdict, true);
    else
        check_file(watch, watch->at);
}

static void give_solution(Watch *watch) {
    g_autoptr(GError) error = NULL;
    show_solution(watched_at(watch, watch->at)->lab, watched_at(watch, watch->at)->file, &error);
    if (error) cli_report(error);
}

static void go_to_next_lab(Watch *watch) {
    if (!watch->standings) {
        cli_tell(stdout, "Only this file is watched. In a workspace, 'streamlab check --watch' "
                         "follows you from lab to lab.");
        return;
    }
    clear_screen();
    const Standing *next = announce_next(watch, (watch->at + 1) % watch->standings->len);
    if (next) turn_to(watch, index_of(watch, next));
}

static void quit(Watch *watch) {
    watch->is_over = true;
}

static const struct {
    char key;
    void (*act)(Watch *watch);
} keys[] = {{'h', give_hint},     {'v', open_viewer},    {'a', show_all},
            {'s', give_solution}, {'n', go_to_next_lab}, {'q', quit}};

static const char *prompt(void) {
    if (!os_input_is_terminal() || !os_output_is_terminal())
        return SENTENCE("\nWaiting for a save. Ctrl-C ends this.\n");
    return SENTENCE(
        "Waiting for a save.  h hint  v viewer  a all  s solution  n next lab  q quit ");
}

/* False if the key means nothing. */
static bool obey_key(Watch *watch, char key) {
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (keys[i].key != g_ascii_tolower(key)) continue;
        fputs(os_output_is_terminal() ? "\r\033[K\n" : "\n", stdout);
        fflush(stdout);
        keys[i].act(watch);
        return true;
    }
    return false;
}

/* Whether any file has changed since the last look. If so, *index is one of them. */
static bool find_change(Watch *watch, guint *index) {
    bool is_found = false;
    for (guint i = 0; i < watch->files->len; i++) {
        WatchedFile *watched = watched_at(watch, i);
        uint64_t stamp = watched->file ? file_stamp(watched->file) : 0;
        if (stamp == watched->stamp || stamp == 0) continue;
        watched->stamp = stamp;
        *index = i;
        is_found = true;
    }
    return is_found;
}

/* A file is checked once it has changed and then come to rest. */
static void serve_one_save_or_key(Watch *watch) {
    g_autofree char *text = say(prompt());
    fputs(text, stdout);
    fflush(stdout);
    guint saved = 0;
    while (!find_change(watch, &saved))
        if (obey_key(watch, os_wait_for_key(LOOK_EVERY_MS))) return;
    do g_usleep(LOOK_EVERY_MS * G_TIME_SPAN_MILLISECOND);
    while (find_change(watch, &saved));
    check_file(watch, saved);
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

static bool begin_with_file(Watch *watch, const char *lab, const char *file, GError **error) {
    add_file(watch, lab, file);
    g_autoptr(Target) readable = target_open_lab(lab, file, error);
    if (readable) check_file(watch, 0);
    return readable != NULL;
}

static bool begin_in_workspace(Watch *watch, const char *lab, GError **error) {
    const GArray *standings = watch->standings = check_workspace_standings(watch->options, error);
    if (!standings || (lab && !find_standing(standings, lab, &watch->at, error))) return false;
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        add_file(watch, standing->folder, standing->answer);
    }
    const Standing *next = progress_next(standings, 0);
    if (!lab && next) watch->at = index_of(watch, next);
    if (lab || (next && !mark_is_not_begun(next->mark.kind)))
        check_file(watch, watch->at);
    else
        announce_next(watch, watch->at);
    return true;
}

Status check_watch(const char *lab, const char *file, CheckOptions options, GError **error) {
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(WatchedFile));
    Watch watch = {.options = options, .files = files};
    bool has_begun =
        file ? begin_with_file(&watch, lab, file, error) : begin_in_workspace(&watch, lab, error);
    while (has_begun && !watch.is_over) serve_one_save_or_key(&watch);
    turn_to(&watch, 0);
    g_clear_pointer(&watch.standings, g_array_unref);
    return has_begun ? STATUS_OK : STATUS_USAGE;
}
