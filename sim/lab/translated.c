#include "lab/translated.h"

#include "base/file.h"
#include "base/retell.h"
#include "base/translation.h"

#define ORIGIN_MARK "<!-- from sha256:"

Str translated_without_origin(const Source *page) {
    const char *end = g_strrstr(page->text, "\n" ORIGIN_MARK);
    if (!end) return (Str){page->text, page->length};
    while (end > page->text && end[-1] == '\n') end--;
    return (Str){page->text, (size_t)(end + 1 - page->text)};
}

Source *translated_page(const Lab *lab, const char *name, GError **error) {
    g_autofree char *translated = translation_page_name(name, translation_language());
    if (!translation_language() || !file_is_in(lab->folder, translated))
        return lab_read(lab, name, error);
    g_autoptr(Source) page = lab_read(lab, translated, error);
    return page ? source_new(page->name, translated_without_origin(page), error) : NULL;
}

static void add_if_there(GPtrArray *names, const Lab *lab, char *taken) {
    g_autofree char *name = taken;
    if (file_is_in(lab->folder, name)) g_ptr_array_add(names, g_steal_pointer(&name));
}

void translated_add_pages(GPtrArray *names, const Lab *lab, const char *name) {
    for (const char *const *language = translation_languages(); *language; language++)
        add_if_there(names, lab, translation_page_name(name, *language));
}

void translated_add_catalogues(GPtrArray *names, const Lab *lab) {
    for (const char *const *language = translation_languages(); *language; language++)
        add_if_there(names, lab, g_strconcat(*language, ".po", NULL));
}

/* The match is a run of comment lines, or a comment after code. Its first group is what stands
 * before the first word: "  -- ". */
static gboolean append_comment(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *unused) {
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *margin = g_match_info_fetch(match, 1);
    g_autofree char *next_line = g_strconcat("\n", margin, NULL);
    g_autoptr(GString) english = g_string_new(whole + strlen(margin));
    g_string_replace(english, next_line, "\n", 0);
    g_autoptr(GString) told = g_string_new(NULL);
    retell_append(told, str_of_buffer(english));
    g_string_replace(told, "\n", next_line, 0);
    g_string_append(g_string_append(out, margin), told->str);
    return FALSE;
}

void translated_append_code(GString *out, const char *code, const char *marker) {
    if (!translation_language()) {
        g_string_append(out, code);
        return;
    }
    g_autofree char *pattern =
        g_strdup_printf("(?|^( *%s ).*(?:\\n\\1.*)*|( %s ).*)", marker, marker);
    g_autoptr(GRegex) comment = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *told =
        g_regex_replace_eval(comment, code, -1, 0, 0, append_comment, NULL, NULL);
    g_string_append(out, told ? told : code);
}

Source *translated_starter(Lab *lab, const char *name, uint64_t seed, GError **error) {
    g_autoptr(Source) starter = NULL;
    for (const char *const *other = lab->kind->suffixes + 1; *other && !starter; other++) {
        if (!file_has_suffix(name, *other)) continue;
        g_autofree char *file = g_strconcat("starter", *other, NULL);
        if (!(starter = lab_read(lab, file, error))) return NULL;
    }
    if (!starter) starter = lab_starter(lab, seed, error);
    if (!starter || !translation_language() || lab->kind->write_worksheet)
        return g_steal_pointer(&starter);
    retell_for_lab(lab->folder);
    g_autoptr(GString) text = g_string_new(NULL);
    translated_append_code(text, starter->text,
                           file_has_suffix(starter->name, ".lua") ? "--" : "#");
    if (strcmp(text->str, starter->text) == 0) return g_steal_pointer(&starter);
    return source_new(starter->name, str_of_buffer(text), error);
}

static char *all_of(const Source *source) {
    return g_strdup(source->text);
}

/* Enough to tell that a file has been worked on, with no catalogue read. */
static char *without_comments(const Source *source) {
    g_autoptr(GRegex) unwanted = g_regex_new("(?:--|#).*|\\s+", 0, 0, NULL);
    return g_regex_replace_literal(unwanted, source->text, -1, 0, "", 0, NULL);
}

static bool are_alike(const Source *one, const Source *other, char *(*essence)(const Source *)) {
    g_autofree char *first = one ? essence(one) : NULL;
    g_autofree char *second = essence(other);
    return first && !g_strcmp0(first, second);
}

bool translated_is_starter(Lab *lab, const Source *answer, uint64_t seed,
                           char *(*essence)(const Source *)) {
    if (!essence) essence = all_of;
    const char *readers = translation_switch(NULL);
    g_autoptr(Source) english = translated_starter(lab, answer->name, seed, NULL);
    bool is_starter = are_alike(english, answer, essence);
    bool may_be = !is_starter && are_alike(english, answer, without_comments);
    for (size_t i = 0; may_be && !is_starter && translation_languages()[i]; i++) {
        translation_switch(translation_languages()[i]);
        g_autoptr(Source) starter = translated_starter(lab, answer->name, seed, NULL);
        is_starter = are_alike(starter, answer, essence);
    }
    translation_switch(readers);
    return is_starter;
}
