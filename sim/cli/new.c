/* streamlab new: a working lab, copied from assets/skeleton under a new name. */
#include "base/file.h"
#include "base/kit.h"
#include "base/limits.h"
#include "base/phrasebook.h"
#include "base/source.h"
#include "base/text.h"
#include "base/translation.h"
#include "cli/cli.h"
#include "lab/translated.h"

/* A new lab has each page once, in its author's language. A translation left beside it would still
 * be shown after the page had been rewritten. */
static bool is_translated_page(const char *name) {
    return g_regex_match_simple("\\.\\w+\\.md$", name, 0, 0);
}

/* The author's own is kept, for the title, the hints and what the checks say. */
static bool is_foreign_catalogue(const char *name) {
    g_autofree char *own =
        translation_language() ? g_strconcat(translation_language(), ".po", NULL) : NULL;
    return file_has_suffix(name, ".po") && g_strcmp0(name, own) != 0;
}

static bool copy_file(const char *from, const char *to, const char *name, GError **error) {
    g_autofree char *page =
        file_has_suffix(from, ".md") ? translation_page_name(from, translation_language()) : NULL;
    if (page && file_name_is_taken(page)) from = page;
    g_autoptr(Source) source = source_read(from, LIMIT_SCRIPT_BYTES, error);
    if (!source) return false;
    Str whole = translated_without_origin(source);
    g_autoptr(GString) text = g_string_new(NULL);
    if (g_str_has_prefix(strrchr(from, '/'), "/starter."))
        translated_append_code(text, source->text, syntax_of(from));
    else
        g_string_append_len(text, whole.data, (gssize)whole.length);
    g_string_replace(text, "NN-name", name, 0);
    return file_create(to, str_of_buffer(text), error);
}

static bool copy_folder(const char *from, const char *to, const char *name, GError **error) {
    g_auto(GStrv) paths = file_list(from);
    if (!*paths)
        return fail_with(error, STATUS_BROKEN, "{folder} is missing. Install streamlab again.",
                         PLACE(folder, from));
    if (!file_make_folder(to, error)) return false;
    for (char **path = paths; *path; path++) {
        const char *file = strrchr(*path, '/') + 1;
        if (is_translated_page(file) || is_foreign_catalogue(file)) continue;
        g_autofree char *copy = g_build_filename(to, file, NULL);
        bool is_folder = g_file_test(*path, G_FILE_TEST_IS_DIR);
        if (!(is_folder ? copy_folder : copy_file)(*path, copy, name, error)) return false;
    }
    return true;
}

static Status new_lab(char **arguments, GError **error) {
    const char *folder = arguments[0];
    g_auto(GStrv) present = file_list(folder);
    if (*present) {
        fail_with(error, STATUS_USAGE,
                  "{folder} has files in it already. Give the lab a new folder.",
                  PLACE(folder, folder));
        return STATUS_USAGE;
    }
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    text_append_short(name, str_of(strrchr(whole, '/') + 1), 200);
    g_autofree char *skeleton = kit_path("assets/skeleton");
    phrasebook_open(skeleton);
    if (!copy_folder(skeleton, folder, name->str, error)) return STATUS_USAGE;

    g_autoptr(GString) command = g_string_new("streamlab test");
    text_append_argument(command, folder);
    g_autofree char *guide = kit_path("docs/writing-a-lab.md");
    g_autofree char *advice =
        say("Made a working lab. Edit README.md and lab.lua, then the starter, solutions and "
            "mistakes.\nTo prove it:\n\n    {command}\n\nThe guide is {guide}\n",
            PLACE(command, command->str), PLACE(guide, guide));
    g_autoptr(GString) out = g_string_new(NULL);
    text_append_safe(out, str_of(advice));
    cli_print(out);
    return STATUS_OK;
}

const Verb verb_new = {
    .name = "new",
    .arguments = "DIR",
    .summary = SENTENCE("Make a working skeleton of a lab, for a teacher to edit"),
    .least = 1,
    .most = 1,
    .run = new_lab,
};
