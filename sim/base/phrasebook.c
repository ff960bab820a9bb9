#include "base/phrasebook.h"

#include "base/kit.h"
#include "base/limits.h"
#include "base/translation.h"

/* A script can say things for ever. Past this much, what it says stays English. */
enum { MOST_BYTES = 16 * MIB };

/* One lab's, in one language. */
typedef struct {
    const Po *catalogues[3]; /* the lab's, the library's and the demos' */
    GHashTable *said;        /* finished English -> its translation */
    size_t bytes;
} Phrasebook;

static char *lab_folder;
static Phrasebook *last_used; /* NULL once the lab has changed */
static const char *last_language;

void phrasebook_open(const char *folder) {
    if (!g_strcmp0(folder, lab_folder)) return;
    g_free(lab_folder);
    lab_folder = g_strdup(folder);
    last_used = NULL;
}

/* NULL for a reader of English. */
static Phrasebook *current(void) {
    static GHashTable *books; /* by the lab's catalogue */
    const char *language = translation_language();
    if (!language) return NULL;
    if (last_used && language == last_language) return last_used;

    g_autofree char *library = kit_path("labs/lib");
    g_autofree char *demos = kit_path("labs/demos");
    const Po *own = translation_in(lab_folder ? lab_folder : library);
    if (!books) books = g_hash_table_new(NULL, NULL);
    Phrasebook *book = g_hash_table_lookup(books, own);
    if (!book) {
        book = g_new(Phrasebook, 1);
        *book = (Phrasebook){{own, translation_in(library), translation_in(demos)},
                             .said = g_hash_table_new(g_str_hash, g_str_equal)};
        g_hash_table_insert(books, (void *)own, book);
    }
    last_language = language;
    return last_used = book;
}

static const char *look_up(GHashTable *table, Str english) {
    if (!english.length || memchr(english.data, '\0', english.length)) return NULL;
    g_autofree char *key = g_strndup(english.data, english.length);
    return g_hash_table_lookup(table, key);
}

static const char *in_catalogues(const Phrasebook *book, Str english) {
    const char *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(book->catalogues) && !found; i++)
        found = look_up(book->catalogues[i]->translations, english);
    return found;
}

static const char *anywhere(const Phrasebook *book, Str english) {
    const char *found = in_catalogues(book, english);
    return found ? found : look_up(book->said, english);
}

/* Fills in a translated sentence. Returns false if the words for a star have no translation. */
static bool fill(const Phrasebook *book, GString *out, const char *sentence, const Place *places) {
    for (const char *at = sentence; *at;) {
        Str mark = po_place_at(at);
        if (!mark.length) {
            g_string_append_c(out, *at++);
            continue;
        }
        const Place *place = places;
        while (place->name && !str_equal(str_of(place->name), po_place_name(mark))) place++;
        if (!place->name) return false;
        Str value = place->text;
        if (at[1] == '*') {
            const char *words = anywhere(book, value);
            if (!words) return false;
            value = str_of(words);
        }
        g_string_append_len(out, value.data, (gssize)value.length);
        at += mark.length;
    }
    return true;
}

void phrasebook_add(Str english, const char *sentence, const Place *places) {
    Phrasebook *book = current();
    if (!book || book->bytes > MOST_BYTES || look_up(book->said, english)) return;
    if (!english.length || memchr(english.data, '\0', english.length)) return;
    const char *translated = in_catalogues(book, str_of(sentence));
    g_autoptr(GString) text = g_string_new(NULL);
    if (!translated || !fill(book, text, translated, places)) return;
    g_hash_table_insert(book->said, g_strndup(english.data, english.length), g_strdup(text->str));
    book->bytes += english.length + text->len;
}

Str phrasebook_find(Str english) {
    const Phrasebook *book = current();
    const char *found = book ? anywhere(book, english) : NULL;
    return found ? str_of(found) : english;
}

Str phrasebook_find_said(Str english) {
    const Phrasebook *book = current();
    const char *found = book ? look_up(book->said, english) : NULL;
    return found ? str_of(found) : english;
}

void phrasebook_replace(char **text) {
    g_autofree char *english = *text;
    if (english) *text = g_strdup(phrasebook_find(str_of(english)).data);
}

char *phrasebook_lines(const char *english) {
    g_auto(GStrv) lines = g_strsplit(english, "\n", 0);
    for (char **line = lines; *line; line++) phrasebook_replace(line);
    return g_strjoinv("\n", lines);
}
