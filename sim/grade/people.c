#include "grade/people.h"

#include "grade/names.h"

/* Shorter numbers are those of labs, copies and rows. */
enum { SHORTEST_NUMBER = 4 };

/* Each table gives the rows that have a key, as a GArray of size_t in rising order. */
struct People {
    const Roster *roster;
    GHashTable *by_id, *by_letters;
};

static GHashTable *index_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

static void index_add(GHashTable *index, const char *key, size_t row) {
    if (!*key) return;
    GArray *rows = g_hash_table_lookup(index, key);
    if (!rows)
        g_hash_table_insert(index, g_strdup(key), rows = g_array_new(FALSE, FALSE, sizeof row));
    if (!rows->len || g_array_index(rows, size_t, rows->len - 1) != row)
        g_array_append_val(rows, row);
}

/* The letters of a name in the orders that it may be written in: family name first, or last. */
static char **spellings_of(const char *name) {
    g_autoptr(GStrvBuilder) spellings = g_strv_builder_new();
    const char *gaps[] = {name + strlen(name), strchr(name, ','), strchr(name, ' '),
                          strrchr(name, ' ')};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        if (!gaps[i]) continue;
        g_autofree char *turned = g_strdup_printf("%s %.*s", gaps[i], (int)(gaps[i] - name), name);
        g_autofree char *letters = name_letters(turned);
        g_strv_builder_add(spellings, letters);
    }
    return g_strv_builder_end(spellings);
}

static void index_text(People *people, const char *text, size_t row) {
    if (!sheet_is_readable(text)) return;
    g_auto(GStrv) spellings = spellings_of(text);
    for (char **spelling = spellings; *spelling; spelling++)
        index_add(people->by_letters, *spelling, row);
    g_autofree char *before_at = g_strndup(text, strcspn(text, "@"));
    g_autofree char *login = name_letters(before_at);
    index_add(people->by_letters, login, row);
}

static void index_row(People *people, size_t row) {
    const Roster *roster = people->roster;
    g_autofree char *id = roster_id(roster, row);
    g_autofree char *name = roster_name(roster, row);
    index_add(people->by_id, id, row);
    index_text(people, name, row);
    if (roster->kind != ROSTER_MOODLE_WORKSHEET) index_text(people, id, row);
    for (size_t column = 0; column < roster->identity_end; column++) {
        const char *cell = sheet_text(roster->sheet, row, column);
        double number;
        if (column != roster->name_column && column != roster->name_column + roster->name_in_two &&
            !(roster_number(cell, &number) && strspn(cell, "0123456789") < SHORTEST_NUMBER))
            index_text(people, cell, row);
    }
}

People *people_new(const Roster *roster) {
    People *people = g_new(People, 1);
    *people = (People){roster, index_new(), index_new()};
    for (guint i = 0; i < roster->people->len; i++) index_row(people, roster_person_row(roster, i));
    return people;
}

void people_free(People *people) {
    g_hash_table_unref(people->by_id);
    g_hash_table_unref(people->by_letters);
    g_free(people);
}

static size_t only_row(const GArray *rows) {
    return !rows ? ROW_NONE : rows->len == 1 ? g_array_index(rows, size_t, 0) : ROW_SEVERAL;
}

size_t people_find_id(const People *people, const char *id) {
    return only_row(id ? g_hash_table_lookup(people->by_id, id) : NULL);
}

static GArray *rows_with(const People *people, const char *text) {
    g_autofree char *letters = name_letters(text);
    return g_hash_table_lookup(people->by_letters, letters);
}

static gint compare_rows(gconstpointer a, gconstpointer b) {
    size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

static bool has_row(GArray *rows, size_t row) {
    return g_array_binary_search(rows, &row, compare_rows, NULL);
}

size_t people_find(const People *people, const char *const *texts) {
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    const GArray *shortest = NULL;
    for (; *texts; texts++) {
        GArray *rows = rows_with(people, *texts);
        if (rows) g_ptr_array_add(lists, rows);
        if (rows && (!shortest || rows->len < shortest->len)) shortest = rows;
    }
    if (!shortest) return ROW_NONE;
    size_t found = ROW_SEVERAL, count = 0;
    for (guint i = 0; i < shortest->len && count < 2; i++) {
        size_t row = g_array_index(shortest, size_t, i);
        guint list = 0;
        while (list < lists->len && has_row(lists->pdata[list], row)) list++;
        if (list == lists->len) found = row, count++;
    }
    return count == 1 ? found : ROW_SEVERAL;
}

/* The pieces between underscores, the long numbers, the words of scripts that need no blanks, and
 * all the words together. */
static char **parts_of(const char *name) {
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_autoptr(GString) together = g_string_new(NULL);
    g_autofree char *spaced = name_words(name);
    g_auto(GStrv) words = g_strsplit(spaced, " ", -1);
    g_auto(GStrv) pieces = g_strsplit_set(name, "_-+", -1);
    for (char **word = words; *word; word++) {
        bool number = g_ascii_isdigit(**word);
        if (number ? strlen(*word) >= SHORTEST_NUMBER : g_unichar_iswide(g_utf8_get_char(*word)))
            g_strv_builder_add(parts, *word);
        if (!number && strcmp(*word, "lab") != 0) g_string_append(together, *word);
    }
    for (char **piece = pieces; *piece; piece++)
        if (strchr(*piece, ' ') ||
            (strpbrk(*piece, "0123456789") && strlen(*piece) >= SHORTEST_NUMBER))
            g_strv_builder_add(parts, *piece);
    if (strpbrk(name, "0123456789") &&
        g_regex_match_simple("[0-9]{4}|lab", name, G_REGEX_CASELESS, 0))
        g_strv_builder_add(parts, together->str);
    return g_strv_builder_end(parts);
}

/* A number as long as the row's own, that is not the row's: a namesake from another class. */
static bool has_other_number(const People *people, size_t row, char **parts) {
    g_autofree char *id = roster_id(people->roster, row);
    g_autofree char *own = name_letters(id);
    for (; *parts; parts++)
        if (g_ascii_isdigit(**parts) && strlen(*parts) == strlen(own) && !rows_with(people, *parts))
            return true;
    return false;
}

size_t people_find_name(const People *people, const char *name) {
    const GArray *rows = rows_with(people, name);
    if (rows) return only_row(rows);
    g_auto(GStrv) parts = parts_of(name);
    size_t row = people_find(people, (const char *const *)parts);
    return row < ROW_SEVERAL && has_other_number(people, row, parts) ? ROW_NONE : row;
}

bool people_name_agrees(const People *people, size_t row, const char *name) {
    g_autofree char *own = roster_name(people->roster, row);
    g_autofree char *own_words = name_words(own);
    g_autofree char *words = name_words(name);
    g_autofree char *letters = name_letters(name);
    g_auto(GStrv) spellings = spellings_of(own);
    if (!**spellings) return false;
    for (char **spelling = spellings; *spelling; spelling++)
        if (g_str_has_suffix(letters, *spelling)) return true;
    return name_words_among(own_words, words);
}
