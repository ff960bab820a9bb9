#include "base/translation.h"

#include "base/kit.h"

static bool is_chosen;
static const char *chosen;

/* The page's own words are for its script. */
#define PAGE_FILE "page.po"

/* The names in a folder. file.h has more, but it has messages too, and so needs this file. */
static char **names_in(const char *path) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name != '.') g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

const char *const *translation_languages(void) {
    static char **names;
    if (!names) {
        g_autofree char *home = kit_path("assets/po");
        names = names_in(home);
    }
    return (const char *const *)names;
}

/* "de" and "de_AT" suit each other. "zh_TW" and "zh_CN" do not. */
static bool suits(const char *language, const char *wish) {
    size_t shared = MIN(strlen(language), strlen(wish));
    return !g_ascii_strncasecmp(language, wish, shared) && strchr("_", language[shared]) &&
           strchr("_", wish[shared]);
}

void translation_choose(const char *wishes) {
    translation_switch(NULL);
    g_auto(GStrv) list = g_strsplit(wishes, ":", 0);
    for (char **wish = list; *wish && !chosen; wish++) {
        g_strdelimit(*wish, "-", '_')[strcspn(*wish, ".@")] = '\0';
        if (suits("en", *wish) || suits("C", *wish) || suits("POSIX", *wish)) return;
        for (const char *const *language = translation_languages(); *language; language++)
            if (!g_ascii_strcasecmp(*language, *wish) || (!chosen && suits(*language, *wish)))
                chosen = *language;
    }
}

const char *translation_language(void) {
    static const char *const variables[] = {"STREAMLAB_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES",
                                            "LANG"};
    if (is_chosen) return chosen;
    is_chosen = true;
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *wishes = g_getenv(variables[i]);
        if (!wishes || !*wishes) continue;
        translation_choose(wishes);
        break;
    }
    return chosen;
}

const char *translation_switch(const char *language) {
    const char *before = translation_language();
    chosen = language;
    return before;
}

/* A file, or all those of a folder. Each is read once. */
static const Po *read_once(const char *path) {
    static GHashTable *read;
    if (!read) read = g_hash_table_new(g_str_hash, g_str_equal);
    Po *po = g_hash_table_lookup(read, path);
    if (po) return po;
    g_hash_table_insert(read, g_strdup(path), po = po_new());
    po_add_file(po, path);
    g_auto(GStrv) files = names_in(path);
    for (char **name = files; *name; name++) {
        g_autofree char *file = g_build_filename(path, *name, NULL);
        if (g_str_has_suffix(file, ".po") && strcmp(*name, PAGE_FILE) != 0) po_add_file(po, file);
    }
    return po;
}

const char *translation_of(const char *sentence) {
    static const char *language;
    static const Po *po;
    if (!translation_language()) return sentence;
    if (!po || language != chosen) {
        g_autofree char *home = kit_path("assets/po");
        g_autofree char *folder = g_build_filename(home, chosen, NULL);
        po = read_once(folder);
        language = chosen;
    }
    const char *translated = g_hash_table_lookup(po->translations, sentence);
    return translated ? translated : sentence;
}

const Po *translation_in(const char *folder) {
    g_assert(translation_language());
    g_autofree char *path = g_strconcat(folder, "/", chosen, ".po", NULL);
    return read_once(path);
}

char *translation_page_name(const char *name, const char *language) {
    g_assert(g_str_has_suffix(name, ".md"));
    if (!language) return g_strdup(name);
    return g_strdup_printf("%.*s.%s.md", (int)(strlen(name) - strlen(".md")), name, language);
}
