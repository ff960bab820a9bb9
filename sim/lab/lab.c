#include "lab/lab.h"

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
    LabSetting *setting = data;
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
    lab->code->settings = g_array_new(FALSE, TRUE, sizeof(LabSetting));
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
    for (size_t i = lab->code->first_declared_check; i < lab->checks->len; i++)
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

Source *lab_starter(Lab *lab, uint64_t seed, GError **error) {
    g_autofree char *path = lab_starter_path(lab);
    if (!lab->kind->write_worksheet) return lab_read(lab, strrchr(path, '/') + 1, error);
    g_autofree char *worksheet = lab->kind->write_worksheet(lab, seed, error);
    return worksheet ? source_new(path, str_of(worksheet), error) : NULL;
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
