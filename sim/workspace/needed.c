#include "workspace/needed.h"

#include "base/file.h"
#include "base/limits.h"
#include "explore/verdict.h"
#include "lab/code.h"
#include "lab/load.h"
#include "lab/translated.h"

#define LUA_COMMENT "(?s)--\\[(=*)\\[.*?\\]\\1\\]|--[^\\n]*"
/* require "name", or "name.lua" anywhere. */
#define LUA_FILE_NAME "(?|\\brequire[\\s(]*[\"']([^\"'/\\n]+)[\"']|[\"']([^\"'/\\n]+)\\.lua[\"'])"

static void add_if_there(GPtrArray *names, const Lab *lab, const char *name) {
    if (file_is_in(lab->folder, name) &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

/* This finds a file that only a rare schedule uses. */
static bool add_those_named_in(GPtrArray *names, const Lab *lab, const char *file, GError **error) {
    g_autoptr(Source) source = lab_read(lab, file, error);
    if (!source) return false;
    g_autoptr(GRegex) comment = g_regex_new(LUA_COMMENT, 0, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(comment, source->text, -1, 0, " ", 0, NULL);
    g_auto(GStrv) parts = g_regex_split_simple(LUA_FILE_NAME, code, 0, 0);
    for (guint i = 1, count = g_strv_length(parts); i < count; i += 2) {
        g_autofree char *name = g_strconcat(parts[i], ".lua", NULL);
        add_if_there(names, lab, name);
    }
    return true;
}

static bool play_answer(Lab *lab, const char *path, const GPtrArray *hidden, GError **error) {
    Source *source = source_read(path, LIMIT_ANSWER_BYTES, error);
    if (!source) return false;
    g_autoptr(Target) target = target_new(TARGET_LAB, lab, source);
    for (guint i = 0; i < hidden->len; i++)
        run_free(run_play(target, hidden->pdata[i], &(RunOptions){0}));
    g_autoptr(Verdict) verdict = verdict_reach(target, 1, NEEDED_SCHEDULES, error);
    return verdict != NULL;
}

/* This finds a file whose name is put together as the lab plays. It is played without hidden.lua,
 * whose own modules are secret too, but on its schedules, which a student may be told to replay. */
static bool add_those_loaded(GPtrArray *names, const Lab *lab, GError **error) {
    g_autoptr(Lab) played = lab_load_without_hidden(lab->folder, error);
    g_autofree char *starter = lab_starter_path(lab);
    g_auto(GStrv) solutions = lab_files(lab, "solutions");
    if (!played || !play_answer(played, starter, lab->code->hidden, error) ||
        (*solutions && !play_answer(played, *solutions, lab->code->hidden, error)))
        return false;
    g_autofree void **loaded = g_hash_table_get_keys_as_array(played->code->program->modules, NULL);
    for (void **name = loaded; *name; name++) add_if_there(names, lab, *name);
    return true;
}

char **needed_files(const Lab *lab, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup("lab.lua"));
    if (!add_those_loaded(names, lab, error)) return NULL;
    for (guint i = 0; i < names->len; i++)
        if (!add_those_named_in(names, lab, names->pdata[i], error)) return NULL;
    g_ptr_array_add(names, g_strdup("README.md"));
    translated_add_pages(names, lab, "README.md");
    translated_add_catalogues(names, lab);
    if (lab->kind->has_story) g_ptr_array_add(names, g_strdup("expected.txt"));
    for (const char *const *suffix = lab->kind->suffixes; *suffix; suffix++) {
        g_autofree char *starter = g_strconcat("starter", *suffix, NULL);
        add_if_there(names, lab, starter);
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&names), FALSE);
}
