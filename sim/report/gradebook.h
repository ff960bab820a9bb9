/* A class's grades in the forms that people and platforms read. All are made from one JSON value,
 * the gradebook, whose strings are safe text:
 *
 *   gradebook  version, seed, max_total, labs: [lab, title, max_score], students: [student],
 *              strays: [path], and with a roster, roster: [line]
 *   student    student, id?, late, folder, version, seed, total, max_total, labs: [mark]
 *   mark       lab, title, state, passed, score, max_score, submitted?, note?, same_as?, and when
 *              the state is "graded", all of a verdict (report/json.h)
 *
 * The other states are "missing", "doubled", "unreadable" and "stopped", which score 0, and
 * "broken", whose score and total are null. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <string.h>

/* grades.csv: student, a column for each lab, total. */
void csv_append_grades(GString *out, const json_t *gradebook);
/* notes.csv: whatever a teacher should look at before trusting a grade. */
void csv_append_notes(GString *out, const json_t *gradebook);
/* One cell, which a spreadsheet will show as this text and never evaluate. */
void csv_append_text(GString *out, const char *text);

void junit_append(GString *out, const json_t *student);

/* The bodies of the two pages (report/markup.h). */
void feedback_append(GString *out, const json_t *student);
void overview_append(GString *out, const json_t *gradebook);

/* Reading it. A member that is absent is "", 0 or false. */

static inline const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline long long number_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static inline bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline bool blank_at(const json_t *object, const char *key) {
    return json_is_null(json_object_get(object, key));
}

static inline size_t count_at(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

static inline json_t *item_at(const json_t *object, const char *key, size_t index) {
    return json_array_get(json_object_get(object, key), index);
}

/* Declares `item` and loops over the list at `key`. */
#define FOR_EACH_AT(item, object, key)                                                             \
    for (size_t item##_index = 0; item##_index < count_at(object, key); item##_index++)            \
        for (json_t * (item) = item_at(object, key, item##_index); (item); (item) = NULL)

static inline bool mark_is(const json_t *mark, const char *state) {
    return strcmp(text_at(mark, "state"), state) == 0;
}

static inline bool check_failed(const json_t *check) {
    return !flag_at(check, "passed") && flag_at(check, "judged");
}

/* A failed check's story, a line for each step. */
void check_append_story(GString *out, const json_t *check);
