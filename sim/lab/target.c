#include "lab/target.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "lab/brought.h"
#include "lab/catalog.h"
#include "lab/code.h"
#include "lab/languages.h"
#include "lab/sections.h"
#include "lab/token.h"
#include "lab/translated.h"
#include "lab/withhold.h"

/* The working folder's answer, or else the starter, as `start` would write it. */
static Source *default_answer(Lab *lab, GError **error) {
    g_autofree char *own = lab_answer_name(lab), *starter = lab_starter_path(lab);
    if (g_file_test(own, G_FILE_TEST_EXISTS)) return source_read(own, LIMIT_ANSWER_BYTES, error);
    if (lab->kind->write_worksheet || !g_file_test(starter, G_FILE_TEST_EXISTS))
        return source_read(starter, LIMIT_ANSWER_BYTES, error);
    return translated_starter(lab, starter, 1, error);
}

Target *target_open_lab(const char *name, const char *file, GError **error) {
    g_autoptr(Lab) lab =
        file && brought_is_description(name) ? brought_load(name, error) : lab_open(name, error);
    if (!lab) return NULL;
    g_autoptr(Source) source =
        file ? source_read(file, LIMIT_ANSWER_BYTES, error) : default_answer(lab, error);
    if (!source) return NULL;
    /* The students' edition withholds by itself, and whoever names another's folder can read it. */
    bool is_own_lab = lab->kind->write_worksheet && (lab->is_packed || lab_is_at(name));
    if (!lab->kind->is_program && !is_own_lab && !withhold_allows(source, error)) return NULL;
    Target *target = target_new(TARGET_LAB, g_steal_pointer(&lab), g_steal_pointer(&source));
    target->owns_lab = true;
    return target;
}

Target *target_open(const char *what, const char *file, GError **error) {
    if (!what) return target_new(TARGET_TRANSCRIPT, NULL, source_new("sandbox", STR(""), NULL));
    g_autofree char *demo = file ? NULL : demo_find(what);
    if (demo && file_has_suffix(demo, ".lua")) what = demo;
    if (!file && language_of(what)) {
        fail_with(error, STATUS_USAGE,
                  "{file} can only be an answer to a lab. Name the lab before it, as in:\n"
                  "    streamlab run 13 {file}",
                  PLACE(file, what));
        return NULL;
    }
    bool is_script = file_has_suffix(what, ".lua");
    bool is_file =
        is_script || file_has_suffix(what, ".redis") || strcmp(what, "-") == 0 ||
        (g_file_test(what, G_FILE_TEST_EXISTS) && !g_file_test(what, G_FILE_TEST_IS_DIR));
    if (!is_file || file || file_has_suffix(what, ".faults"))
        return target_open_lab(what, file, error);
    g_autoptr(Source) source =
        source_read(what, is_script ? LIMIT_SCRIPT_BYTES : LIMIT_TRANSCRIPT_BYTES, error);
    if (!source || (!is_script && !withhold_allows(source, error))) return NULL;
    return target_new(is_script ? TARGET_SCRIPT : TARGET_TRANSCRIPT, NULL,
                      g_steal_pointer(&source));
}

bool target_reseed(Target *target, uint64_t seed, GError **error) {
    if (!target->lab || !target->lab->kind->write_worksheet) return true;
    g_autofree char *path = lab_starter_path(target->lab);
    if (strcmp(target->source->name, path) != 0) return true;
    Source *starter = lab_starter(target->lab, seed, error);
    if (!starter) return false;
    source_free(target->source);
    target->source = starter;
    return true;
}

Schedule *target_schedule(const Target *target, uint64_t seed, const char *token, GError **error) {
    if (token) return token_read(token, target->lab, error);
    if (!target->lab) return schedule_new(seed);
    size_t setting = target->lab->kind->has_sections ? sections_latest(target) : SETTING_STORY;
    return schedule_copy(lab_setting(target->lab, setting)->schedule);
}

char *target_token(const Target *target, const Schedule *schedule) {
    return token_write(schedule, target->lab);
}

char *target_command(const Target *target, const char *verb, const char *token) {
    if (target->lab && target->lab->brought) return brought_command(target->lab, verb, token);
    GString *command = g_string_new("streamlab");
    text_append_argument(command, verb);
    g_autofree char *lab = target->lab ? lab_argument(target->lab) : NULL;
    if (lab) text_append_argument(command, lab);
    bool is_sandbox = target->kind == TARGET_TRANSCRIPT && target->source->length == 0;
    if (target->source->piped)
        g_string_append(command, " -");
    else if (!is_sandbox)
        text_append_argument(command, target->source->name);
    if (token) g_string_append_printf(command, " --replay %s", token);
    return g_string_free(command, FALSE);
}
