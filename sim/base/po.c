#include "base/po.h"

typedef struct {
    GString *english, *translated, *origin;
    GString *open; /* the one that a line with only a string goes on with, or NULL */
    bool is_fuzzy;
} Message;

/* Is given each message that can be used, and the header, whose English is empty. */
typedef struct {
    void (*take)(const Message *message, void *data);
    void *data;
} Taker;

Po *po_new(void) {
    Po *po = g_new(Po, 1);
    *po = (Po){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return po;
}

Str po_place_at(const char *text) {
    if (*text != '{') return STR("");
    const char *name = text + 1 + (text[1] == '*'), *end = name;
    while (g_ascii_isalnum(*end) || *end == '_') end++;
    return (Str){text, end > name && *end == '}' ? (size_t)(end + 1 - text) : 0};
}

Str po_place_name(Str place) {
    size_t opening = place.data[1] == '*' ? 2 : 1;
    return (Str){place.data + opening, place.length - opening - 1};
}

static Str next_place(const char *text) {
    while (*text && !po_place_at(text).length) text++;
    return po_place_at(text);
}

static bool has_places_of(const char *text, const char *other) {
    for (Str wanted = next_place(other); wanted.length; wanted = next_place(wanted.data + 1)) {
        Str own = next_place(text);
        while (own.length && !str_equal(po_place_name(own), po_place_name(wanted)))
            own = next_place(own.data + 1);
        if (!own.length) return false;
    }
    return true;
}

static void finish(Taker taker, Message *message) {
    const char *english = message->english->str, *translated = message->translated->str;
    if (*translated && !message->is_fuzzy && g_utf8_validate(translated, -1, NULL) &&
        has_places_of(english, translated) && has_places_of(translated, english))
        taker.take(message, taker.data);
    *message = (Message){.english = g_string_truncate(message->english, 0),
                         .translated = g_string_truncate(message->translated, 0),
                         .origin = g_string_truncate(message->origin, 0)};
}

static void read_line(Taker taker, Message *message, char *line) {
    if (message->open && message->open == message->translated && *line != '"')
        finish(taker, message);
    if (g_str_has_prefix(line, "#:")) g_string_append(message->origin, line + 2);
    if (g_str_has_prefix(line, "#,")) message->is_fuzzy |= strstr(line, "fuzzy") != NULL;
    if (g_str_has_prefix(line, "msgid "))
        message->open = message->english;
    else if (g_str_has_prefix(line, "msgstr"))
        message->open = message->translated;
    else if (*line != '"')
        message->open = NULL;
    char *first = strchr(line, '"'), *last = strrchr(line, '"');
    if (!message->open || first == last) return;
    *last = '\0';
    g_autofree char *text = g_strcompress(first + 1);
    g_string_append(message->open, text);
}

static void read_messages(const char *text, Taker taker) {
    g_autoptr(GString) english = g_string_new(NULL);
    g_autoptr(GString) translated = g_string_new(NULL);
    g_autoptr(GString) origin = g_string_new(NULL);
    Message message = {.english = english, .translated = translated, .origin = origin};
    g_auto(GStrv) lines =
        g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", 0);
    for (char **line = lines; *line; line++) read_line(taker, &message, g_strstrip(*line));
    finish(taker, &message);
}

static void add_message(const Message *message, void *translations) {
    const char *english = message->english->str;
    if (*english && !g_hash_table_contains(translations, english))
        g_hash_table_insert(translations, g_strdup(english), g_strdup(message->translated->str));
}

void po_add_file(Po *po, const char *path) {
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL))
        read_messages(text, (Taker){add_message, po->translations});
}

typedef struct {
    PoFilter *is_kept;
    void *data;
    GString *out;
} Copy;

static void append_string(GString *out, const char *keyword, const GString *text) {
    g_autoptr(GString) escaped = g_string_new(text->str);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    g_string_append_printf(out, "%s \"%s\"\n", keyword, escaped->str);
}

static void copy_message(const Message *message, void *data) {
    const Copy *copy = data;
    if (!copy->is_kept(message->english->str, message->origin->str, copy->data)) return;
    if (copy->out->len) g_string_append_c(copy->out, '\n');
    append_string(copy->out, "msgid", message->english);
    append_string(copy->out, "msgstr", message->translated);
}

char *po_filtered(const char *text, PoFilter *is_kept, void *data) {
    Copy copy = {is_kept, data, g_string_new(NULL)};
    read_messages(text, (Taker){copy_message, &copy});
    return g_string_free(copy.out, FALSE);
}
