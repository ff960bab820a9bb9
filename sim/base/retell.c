#include "base/retell.h"

#include "base/kit.h"
#include "base/translation.h"

/* A message can quote a student's data, so the search for what fits it is bounded. */
enum { MOST_PLACES = 12, MOST_SENTENCES = 8, MOST_BYTES = 1200, MOST_TRIES = 200000 };

typedef struct {
    char *text;       /* NULL if nothing fits */
    size_t accounted; /* the bytes of English that messages, not places, stand for */
} Telling;

typedef struct {
    const Po *catalogues[3];
    GHashTable *told; /* English -> Telling */
    size_t tries;
} Reteller;

/* One message being fitted to one text. */
typedef struct {
    Reteller *reteller;
    const char *translated;
    Str names[MOST_PLACES], values[MOST_PLACES];
    Telling *best;
    bool opens_with_place;
} Fitting;

static char *lab_folder;

void retell_for_lab(const char *folder) {
    if (!g_strcmp0(folder, lab_folder)) return;
    g_free(lab_folder);
    lab_folder = g_strdup(folder);
}

static const Telling *tell(Reteller *reteller, Str english);

/* Whether a sentence or a line ends after this many bytes of the text. */
static bool ends_at(Str text, size_t length) {
    if (length == text.length || text.data[length] == '\n') return true;
    return length && text.data[length] == ' ' && strchr(".?!", text.data[length - 1]);
}

static bool is_plain_word(Str text) {
    for (size_t i = 0; i < text.length; i++)
        if (!g_ascii_isalpha(text.data[i])) return false;
    return true;
}

static void offer(Fitting *fitting, size_t count, size_t accounted) {
    /* "{job} {what}" would fit any sentence that ends in "sent", so it takes only a name like m01.
     */
    bool is_wordless = accounted <= strlen(", ");
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = fitting->translated; *at;) {
        Str place = po_place_at(at);
        if (!place.length) {
            g_string_append_c(out, *at++);
            continue;
        }
        size_t i = 0;
        while (i + 1 < count && !str_equal(fitting->names[i], po_place_name(place))) i++;
        Str value = fitting->values[i];
        if (at[1] == '*') {
            const Telling *inner = tell(fitting->reteller, value);
            if (!inner->text) return;
            value = str_of(inner->text);
            accounted += inner->accounted;
        } else if ((i == 0 && fitting->opens_with_place && memchr(value.data, ' ', value.length)) ||
                   (is_wordless && is_plain_word(value))) {
            return;
        }
        g_string_append_len(out, value.data, (gssize)value.length);
        at += place.length;
    }
    if (accounted <= fitting->best->accounted) return;
    g_free(fitting->best->text);
    *fitting->best = (Telling){g_strdup(out->str), accounted};
}

/* Tries every way in which the rest of the message can stand for the rest of the text. A place
 * never holds the end of a sentence. */
static void fit(Fitting *fitting, const char *message, Str text, size_t count, size_t accounted) {
    for (; *message && !po_place_at(message).length; message++, accounted++) {
        if (!text.length || *text.data != *message) return;
        text = (Str){text.data + 1, text.length - 1};
    }
    if (!*message && !text.length) offer(fitting, count, accounted);
    if (!*message || count == MOST_PLACES) return;
    Str place = po_place_at(message);
    fitting->names[count] = po_place_name(place);
    for (size_t length = 0; ++fitting->reteller->tries < MOST_TRIES; length++) {
        if (length < text.length && text.data[length] == ' ' && ends_at(text, length)) return;
        fitting->values[count] = (Str){text.data, length};
        fit(fitting, message + place.length, (Str){text.data + length, text.length - length},
            count + 1, accounted);
        if (ends_at(text, length)) return;
    }
}

/* A quick look, which spares most messages the search. */
static bool may_fit(const char *message, const char *english) {
    if (*message != '{') return *message == *english;
    const char *words = message + po_place_at(message).length;
    char piece[16];
    g_strlcpy(piece, words, MIN(sizeof piece, strcspn(words, "{") + 1));
    return strstr(english, piece) != NULL;
}

static const Telling *tell(Reteller *reteller, Str english) {
    g_autofree char *key = g_strndup(english.data, english.length);
    Telling *telling = g_hash_table_lookup(reteller->told, key);
    if (telling) return telling;
    g_hash_table_insert(reteller->told, g_strdup(key), telling = g_new0(Telling, 1));
    Telling best = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(reteller->catalogues); i++) {
        const Po *po = reteller->catalogues[i];
        const char *whole = g_hash_table_lookup(po->translations, key);
        if (whole) {
            g_free(best.text);
            best = (Telling){g_strdup(whole), english.length};
            break;
        }
        for (guint n = 0; n < po->with_places->len && english.length <= MOST_BYTES; n++) {
            const char *message = po->with_places->pdata[n];
            if (!may_fit(message, key)) continue;
            Fitting fitting = {reteller, g_hash_table_lookup(po->translations, message),
                               .best = &best, .opens_with_place = *message == '{'};
            fit(&fitting, message, english, 0, 0);
        }
    }
    *telling = best;
    return telling;
}

/* Appends the first sentence, or as many as one message stands for. Returns their length. */
static size_t append_first(Reteller *reteller, GString *out, Str text) {
    const Telling *best = tell(reteller, text);
    size_t taken = text.length, sentences = 0;
    for (size_t length = 1; length < text.length && sentences < MOST_SENTENCES; length++) {
        if (!ends_at(text, length)) continue;
        const Telling *telling = tell(reteller, (Str){text.data, length});
        if (telling->accounted > best->accounted || (!best->text && !sentences)) {
            best = telling;
            taken = length;
        }
        sentences++;
    }
    Str told = best->text ? str_of(best->text) : (Str){text.data, taken};
    g_string_append_len(out, told.data, (gssize)told.length);
    return taken;
}

static void telling_free(void *telling) {
    g_free(((Telling *)telling)->text);
    g_free(telling);
}

/* Chinese punctuation brings its own space. */
static bool ends_wide(const GString *text) {
    const char *last = g_utf8_find_prev_char(text->str, text->str + text->len);
    gunichar character = last ? g_utf8_get_char_validated(last, -1) : 0;
    return g_unichar_validate(character) && g_unichar_iswide(character) &&
           g_unichar_ispunct(character);
}

void retell_append(GString *out, Str english) {
    static char *library, *demos;
    if (!english.length) return;
    if (!translation_language() || memchr(english.data, '\0', english.length)) {
        g_string_append_len(out, english.data, (gssize)english.length);
        return;
    }
    if (!library) library = kit_path("labs/lib"), demos = kit_path("labs/demos");
    g_autoptr(GHashTable) told =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, telling_free);
    Reteller reteller = {{translation_in(lab_folder ? lab_folder : library),
                          translation_in(library), translation_in(demos)},
                         .told = told};
    for (size_t at = 0; at < english.length; g_hash_table_remove_all(told)) {
        /* Only so much can be one message, which keeps a long outcome linear. */
        size_t length = MIN(english.length - at, 8 * MOST_BYTES);
        reteller.tries = 0;
        if (english.data[at] == '\n' || english.data[at] == ' ') {
            if (english.data[at] == '\n' || !at || !ends_wide(out))
                g_string_append_c(out, english.data[at]);
            at++;
        } else {
            at += append_first(&reteller, out, (Str){english.data + at, length});
        }
    }
}

char *retell(const char *english) {
    if (!english) return NULL;
    GString *out = g_string_new(NULL);
    retell_append(out, str_of(english));
    return g_string_free(out, FALSE);
}

void retell_in_place(char **text) {
    g_autofree char *english = *text;
    *text = retell(english);
}
