#include "base/say.h"

#include "base/text.h"
#include "base/translation.h"

Place place_string(const char *name, const char *text) {
    return place_text(name, str_of(text));
}

Place place_text(const char *name, Str text) {
    return (Place){name, PLACE_HOLDS_TEXT, .text = text};
}

Place place_number(const char *name, int64_t number) {
    return (Place){name, PLACE_HOLDS_NUMBER, .number = number};
}

Place place_size(const char *name, uint64_t size) {
    return place_number(name, (int64_t)MIN(size, INT64_MAX));
}

const char *say_for_count(size_t count, const char *one, const char *many) {
    return count == 1 ? one : many;
}

const char *say_between_items(void) {
    return translation_of(SENTENCE(", "));
}

/* The place that the text names, if it begins with "{name}". */
static const Place *place_at(const char *text, const Place *places) {
    for (const Place *place = places; *text == '{' && place->name; place++)
        if (g_str_has_prefix(text + 1, place->name) && text[1 + strlen(place->name)] == '}')
            return place;
    return NULL;
}

static void append_value(GString *out, const Place *place) {
    char digits[INT_TEXT_MAX];
    if (place->holds == PLACE_HOLDS_DURATION)
        text_append_duration(out, place->number);
    else if (place->holds == PLACE_HOLDS_NUMBER)
        g_string_append_len(out, digits, (gssize)int_to_text(place->number, digits));
    else if (place->text.length)
        g_string_append_len(out, place->text.data, (gssize)place->text.length);
}

void say_append_english(GString *out, const char *sentence, const Place *places) {
    for (const char *at = sentence; *at;) {
        const Place *place = place_at(at, places);
        size_t length = place ? strlen(place->name) + 2 : 1 + strcspn(at + 1, "{");
        if (place)
            append_value(out, place);
        else
            g_string_append_len(out, at, (gssize)length);
        at += length;
    }
}

void say_append(GString *out, const char *sentence, const Place *places) {
    say_append_english(out, translation_of(sentence), places);
}

char *say_new(const char *sentence, const Place *places) {
    GString *out = g_string_new(NULL);
    say_append(out, sentence, places);
    return g_string_free(out, FALSE);
}
