/* A verdict is a pure function of the program, the lab, the answer and the options, so a mark can
 * be kept under a digest of those. It is kept in the user's cache, never in the workspace, and
 * losing it costs only time. */
#include "workspace/progress.h"

#include <stdio.h>

#include "base/file.h"
#include "base/kit.h"
#include "base/limits.h"
#include "base/os.h"
#include "base/parallel.h"
#include "lab/catalog.h"
#include "lab/load.h"
#include "workspace/workspace.h"

enum { MOST_PACKAGE_DEPTH = 8 };

static void digest_stamp(GChecksum *digest, uint64_t stamp) {
    g_checksum_update(digest, (const guchar *)&stamp, sizeof stamp);
}

static void digest_folder(GChecksum *digest, const char *folder) {
    g_auto(GStrv) paths = file_list(folder);
    for (char **path = paths; *path; path++) digest_stamp(digest, file_stamp(*path));
}

/* What a Python answer may import. No module's name starts with a digit, as an answer's does. */
static void digest_modules(GChecksum *digest, const char *folder, int depth) {
    g_auto(GStrv) paths = file_list(folder);
    for (char **path = paths; *path; path++) {
        if (file_is_in(*path, "__init__.py") && depth > 0) digest_modules(digest, *path, depth - 1);
        if (file_has_suffix(*path, ".py") && !g_ascii_isdigit(strrchr(*path, '/')[1]))
            digest_stamp(digest, file_stamp(*path));
    }
}

/* The start of the line under which this verdict's mark is kept. */
static char *memo_key(const Target *target, uint64_t seed, size_t schedules) {
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *library = kit_path("labs/lib");
    digest_stamp(digest, os_program_stamp());
    digest_folder(digest, library);
    digest_folder(digest, target->lab->folder);
    if (target->guest) digest_modules(digest, ".", MOST_PACKAGE_DEPTH);
    g_checksum_update(digest, (const guchar *)target->source->text, (gssize)target->source->length);
    return g_strdup_printf("%s %" G_GUINT64_FORMAT " %zu ", g_checksum_get_string(digest), seed,
                           schedules);
}

/* One file for each answer file, so the cache does not grow with every edit. */
static char *memo_path(const Target *target) {
    g_autofree char *answer = g_canonicalize_filename(target->source->name, NULL);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, answer, -1);
    return g_build_filename(g_get_user_cache_dir(), "streamlab", name, NULL);
}

static Mark mark_of(const Verdict *verdict) {
    g_assert(verdict->score >= 0 && verdict->score <= verdict->max_score);
    return (Mark){verdict->passed ? MARK_PASSES : MARK_FAILS, verdict->score,
                  verdict->is_unscored ? 0 : verdict->max_score};
}

void progress_remember(const Verdict *verdict, size_t schedules) {
    g_autofree char *answer = lab_answer_name(verdict->target->lab);
    if (strcmp(answer, verdict->target->source->name) != 0) return;
    g_autofree char *path = memo_path(verdict->target);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *key = memo_key(verdict->target, verdict->seed, schedules);
    g_autofree char *memo = g_strdup_printf("%s%d %d %d\n", key, verdict->passed, verdict->score,
                                            mark_of(verdict).max_score);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, memo, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

static bool recall(const Target *target, uint64_t seed, size_t schedules, Mark *mark) {
    g_autofree char *path = memo_path(target);
    g_autofree char *key = memo_key(target, seed, schedules);
    g_autofree char *memo = NULL;
    int passed;
    if (!g_file_get_contents(path, &memo, NULL, NULL) || !g_str_has_prefix(memo, key) ||
        !g_str_has_suffix(memo, "\n") ||
        sscanf(memo + strlen(key), "%d %d %d", &passed, &mark->score, &mark->max_score) != 3)
        return false;
    mark->kind = passed ? MARK_PASSES : MARK_FAILS;
    return true;
}

/* An answer that has to be checked. */
typedef struct {
    Target *target;
    guint standing;
    uint64_t seed;
    size_t schedules;
} Unchecked;

static bool check_answer(void *answers, size_t index, void *mark) {
    const Unchecked *answer = (Unchecked *)answers + index;
    g_autoptr(Verdict) verdict =
        verdict_reach(answer->target, answer->seed, answer->schedules, NULL);
    if (!verdict) return true;
    *(Mark *)mark = mark_of(verdict);
    progress_remember(verdict, answer->schedules);
    return true;
}

/* Finds the mark without checking, or else gives what must be checked. */
static Target *mark_without_checking(Standing *standing, uint64_t seed, size_t schedules) {
    standing->mark.kind = MARK_BROKEN;
    if (!(standing->lab = lab_load(standing->folder, NULL))) return NULL;
    standing->answer = lab_answer_name(standing->lab);
    standing->mark.kind = file_is_in(".", standing->answer) ? MARK_UNREADABLE : MARK_MISSING;
    Source *source = source_read(standing->answer, LIMIT_ANSWER_BYTES, NULL);
    if (!source) return NULL;
    g_autoptr(Target) target = target_new(TARGET_LAB, standing->lab, source);
    standing->mark.kind = MARK_UNTOUCHED;
    if (lab_is_starter(standing->lab, source) || recall(target, seed, schedules, &standing->mark))
        return NULL;
    return g_steal_pointer(&target);
}

static void standing_clear(void *data) {
    Standing *standing = data;
    lab_free(standing->lab);
    g_free(standing->answer);
    g_free(standing->folder);
}

GArray *progress_assess(uint64_t seed, size_t schedules, GError **error) {
    g_auto(GStrv) folders = workspace_labs(".", error);
    if (!folders) return NULL;
    g_autofree Unchecked *answers = g_new(Unchecked, g_strv_length(folders));
    size_t count = 0;
    GArray *standings = g_array_new(FALSE, FALSE, sizeof(Standing));
    g_array_set_clear_func(standings, standing_clear);
    for (guint i = 0; folders[i]; i++) {
        Standing standing = {.folder = g_strdup(folders[i])};
        standing.name = strrchr(standing.folder, '/') + 1;
        Target *target = mark_without_checking(&standing, seed, schedules);
        if (target) answers[count++] = (Unchecked){target, i, seed, schedules};
        g_array_append_val(standings, standing);
    }
    g_autofree Mark *marks =
        parallel_run(&(Pieces){count, sizeof *marks, count, check_answer, answers});
    for (size_t i = 0; i < count; i++) {
        g_assert(answers[i].standing < standings->len);
        bool is_judged = marks[i].kind == MARK_PASSES || marks[i].kind == MARK_FAILS;
        g_array_index(standings, Standing, answers[i].standing).mark =
            is_judged ? marks[i]
                      : (Mark){.kind = answers[i].target->guest ? MARK_NO_VERDICT : MARK_BROKEN};
        target_free(answers[i].target);
    }
    return standings;
}

bool progress_is_in_workspace(const GArray *standings) {
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        if (standing->lab && standing->mark.kind != MARK_MISSING) return true;
    }
    return file_is_in(".", WORKSPACE_COURSE_FILE);
}

const Standing *progress_next(const GArray *standings, guint start) {
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing =
            &g_array_index(standings, Standing, (start + i) % standings->len);
        if (standing->mark.kind != MARK_PASSES) return standing;
    }
    return NULL;
}
