#include "lab/lab.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "base/limits.h"
#include "lab/code.h"

static void check_free(void *data) {
    Check *check = data;
    g_free(check->name);
    g_free(check->title);
    g_free(check->hint);
    g_free(check);
}

static void setting_clear(void *data) {
    Setting *setting = data;
    g_free(setting->name);
    schedule_free(setting->schedule);
}

Source *lab_read(const Lab *lab, const char *file, GError **error) {
    g_autofree char *path = g_build_filename(lab->folder, file, NULL);
    g_autoptr(GError) cause = NULL;
    Source *source = source_read(path, LIMIT_SCRIPT_BYTES, &cause);
    if (!source) fail_with(error, STATUS_BROKEN, "{cause}", PLACE(cause, cause->message));
    return source;
}

Lab *lab_new(const char *folder) {
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    Lab *lab = g_new0(Lab, 1);
    lab->folder = g_strdup(folder);
    lab->name = g_path_get_basename(whole);
    lab->checks = g_ptr_array_new_with_free_func(check_free);
    lab->code = g_new0(LabCode, 1);
    lab->code->settings = g_array_new(FALSE, TRUE, sizeof(Setting));
    g_array_set_clear_func(lab->code->settings, setting_clear);
    lab->code->hidden = g_ptr_array_new_with_free_func((GDestroyNotify)schedule_free);
    bounds_init(&lab->code->bounds);
    return lab;
}

void lab_free(Lab *lab) {
    if (!lab) return;
    program_free(lab->code->program);
    source_free(lab->code->source);
    g_strfreev(lab->code->services);
    g_strfreev(lab->code->lends);
    g_strfreev(lab->code->victims);
    g_array_unref(lab->code->settings);
    g_ptr_array_unref(lab->code->hidden);
    bounds_clear(&lab->code->bounds);
    g_free(lab->code);
    source_free(lab->expected);
    g_ptr_array_unref(lab->checks);
    g_strfreev(lab->hints);
    g_free(lab->title);
    json_decref(lab->brought);
    g_free(lab->name);
    g_free(lab->folder);
    g_free(lab);
}

size_t lab_own_check(const Lab *lab, const char *name) {
    for (size_t i = lab->code->own_checks; i < lab->checks->len; i++)
        if (strcmp(((Check *)lab->checks->pdata[i])->name, name) == 0) return i;
    return 0;
}

const char *lab_suffix(const Lab *lab) {
    return lab->kind->suffixes[0];
}

char *lab_starter_path_in(const Lab *lab, const char *suffix) {
    g_autofree char *name = g_strconcat("starter", suffix, NULL);
    return g_build_filename(lab->folder, name, NULL);
}

char *lab_starter_path(const Lab *lab) {
    return lab_starter_path_in(lab, lab_suffix(lab));
}

static Source *read_starter(const Lab *lab, const char *suffix) {
    g_autofree char *path = lab_starter_path_in(lab, suffix);
    return source_read(path, LIMIT_ANSWER_BYTES, NULL);
}

/* Greater for the file that is more likely meant, and 0 if there is none. */
static uint64_t answer_rank(const Lab *lab, const char *suffix) {
    g_autofree char *name = g_strconcat(lab->name, suffix, NULL);
    GStatBuf facts;
    if (g_stat(name, &facts) != 0) return 0;
    g_autoptr(Source) answer = source_read(name, LIMIT_ANSWER_BYTES, NULL);
    g_autoptr(Source) starter = read_starter(lab, suffix);
    bool is_worked_on = !answer || !starter || strcmp(answer->text, starter->text) != 0;
    return (uint64_t)is_worked_on << 63 |
           (1 + (uint64_t)facts.st_mtime * 1000000 + (uint64_t)facts.st_mtim.tv_nsec / 1000);
}

char *lab_answer_name(const Lab *lab) {
    const char *best = lab_suffix(lab);
    for (const char *const *other = lab->kind->suffixes + 1; *other; other++) {
        uint64_t rank = answer_rank(lab, *other);
        if (rank && rank >= answer_rank(lab, best)) best = *other;
    }
    return g_strconcat(lab->name, best, NULL);
}

Source *lab_starter(Lab *lab, uint64_t seed, GError **error) {
    g_autofree char *path = lab_starter_path(lab);
    if (!lab->kind->write_worksheet) return lab_read(lab, strrchr(path, '/') + 1, error);
    g_autofree char *worksheet = lab->kind->write_worksheet(lab, seed, error);
    return worksheet ? source_new(path, str_of(worksheet), error) : NULL;
}

Source *lab_starter_like(Lab *lab, const char *name, uint64_t seed) {
    for (const char *const *other = lab->kind->suffixes + 1; *other; other++)
        if (file_has_suffix(name, *other)) return read_starter(lab, *other);
    return lab_starter(lab, seed, NULL);
}

char **lab_files(const Lab *lab, const char *subfolder) {
    g_autofree char *folder = g_build_filename(lab->folder, subfolder, NULL);
    g_auto(GStrv) paths = file_list(folder);
    g_autoptr(GStrvBuilder) answers = g_strv_builder_new();
    for (const char *const *suffix = lab->kind->suffixes; *suffix; suffix++)
        for (char **path = paths; *path; path++)
            if (g_str_has_suffix(*path, *suffix)) g_strv_builder_add(answers, *path);
    return g_strv_builder_end(answers);
}
