/* Words for people. Each message is one whole sentence with named places, so that it can be
 * translated without reading the code around it:
 *
 *     say("{actor} is paused for {time}.", PLACE(actor, name), PLACE_DURATION(time, ms))
 *
 * It comes out in the reader's language (translation.h). A place's value is put in as it is, and is
 * never searched for further places. Braces that name no place stay as they are. Redis's own
 * replies do not come through here. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name; /* NULL ends a list of places */
    enum { PLACE_HOLDS_TEXT, PLACE_HOLDS_NUMBER, PLACE_HOLDS_DURATION } holds;
    Str text;
    int64_t number;
} Place;

/* The value is a string, a Str or a whole number. */
#define PLACE(name, value)                                                                         \
    _Generic((value), char *: place_string, const char *: place_string, Str: place_text,           \
             unsigned long: place_size, unsigned long long: place_size,                            \
             default: place_number)(#name, value)
/* Milliseconds, written as "5s" or "4900ms". */
#define PLACE_DURATION(name, ms) ((Place){#name, PLACE_HOLDS_DURATION, .number = (ms)})

Place place_string(const char *name, const char *text);
Place place_text(const char *name, Str text);
Place place_number(const char *name, int64_t number);
Place place_size(const char *name, uint64_t size);

/* Marks a sentence that waits in a table until it is said. */
#define SENTENCE(text) text

/* The sentence that suits the count: say_for_count(n, "{count} entry", "{count} entries"). */
const char *say_for_count(size_t count, const char *one, const char *many);

/* What stands between the items of a list: a comma and a space, in English. */
const char *say_between_items(void);

/* say(sentence, places...) returns new text, and say_to(out, sentence, places...) appends it. */
#define say(...) say_new(SENTENCE_AND_PLACES(__VA_ARGS__))
#define say_to(out, ...) say_append(out, SENTENCE_AND_PLACES(__VA_ARGS__))

/* For macros like those two: turns "sentence, place, place" into a sentence and a list. */
#define SENTENCE_AND_PLACES(...) SENTENCE_AND_LIST(__VA_ARGS__, (Place){0})
#define SENTENCE_AND_LIST(sentence, ...) sentence, ((const Place[]){__VA_ARGS__})

char *say_new(const char *sentence, const Place *places);
void say_append(GString *out, const char *sentence, const Place *places);
/* For what a program receives, which must not vary with its reader's language. */
void say_append_english(GString *out, const char *sentence, const Place *places);
