#include "lab/translated.h"

#include "base/file.h"
#include "base/phrasebook.h"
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

void translated_append_code(GString *out, const char *code, Syntax syntax) {
    g_autoptr(GArray) remarks = syntax_remarks(code, syntax);
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = &g_array_index(remarks, Remark, i);
        g_autoptr(GString) told = g_string_new(phrasebook_find(str_of(remark->words)).data);
        g_string_replace(told, "\n", remark->line_break, 0);
        g_string_append(g_string_append_len(out, code, remark->start - code), told->str);
        code = remark->end;
    }
    g_string_append(out, code);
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
    phrasebook_open(lab->folder);
    g_autoptr(GString) text = g_string_new(NULL);
    translated_append_code(text, starter->text, syntax_of(starter->name));
    if (strcmp(text->str, starter->text) == 0) return g_steal_pointer(&starter);
    return source_new(starter->name, str_of_buffer(text), error);
}

char *translated_solution(const Lab *lab, const Source *solution) {
    g_autofree char *packed = g_build_filename(lab->folder, PACKED_SOLUTION_CATALOGUES, NULL);
    GString *text = g_string_new(NULL);
    phrasebook_open(lab->is_packed ? packed : lab->folder);
    translated_append_code(text, solution->text, syntax_of(solution->name));
    phrasebook_open(lab->folder);
    return g_string_free(text, FALSE);
}
