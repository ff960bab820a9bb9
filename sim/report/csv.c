/* The gradebook as spreadsheets. */
#include "report/gradebook.h"

void csv_append_text(GString *out, const char *text) {
    const char *first = text + strspn(text, " ");
    bool formula = *first && strchr("=+-@\t\r", *first);
    bool quoted = formula || strpbrk(text, ",;\t\"\r\n");
    if (quoted) g_string_append(out, formula ? "\"'" : "\"");
    for (const char *at = text; *at; at++)
        g_string_append_len(out, *at == '"' ? "\"\"" : at, 1 + (*at == '"'));
    if (quoted) g_string_append_c(out, '"');
}

static void append_score(GString *out, const json_t *object, const char *key) {
    g_string_append_c(out, ',');
    if (!blank_at(object, key)) g_string_append_printf(out, "%lld", number_at(object, key));
}

void csv_append_grades(GString *out, const json_t *gradebook) {
    g_string_append(out, "student");
    FOR_EACH_AT(lab, gradebook, "labs") {
        g_string_append_c(out, ',');
        csv_append_text(out, text_at(lab, "lab"));
    }
    g_string_append(out, ",total\n");
    FOR_EACH_AT(student, gradebook, "students") {
        csv_append_text(out, text_at(student, "student"));
        FOR_EACH_AT(mark, student, "labs") append_score(out, mark, "score");
        append_score(out, student, "total");
        g_string_append_c(out, '\n');
    }
}

static void append_note(GString *out, const json_t *student, const json_t *mark, const char *kind,
                        const char *note) {
    const char *cells[] = {text_at(student, "student"), text_at(student, "id"),
                           text_at(mark, "lab"), kind, note};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        csv_append_text(out, cells[i]);
        g_string_append_c(out, i + 1 < G_N_ELEMENTS(cells) ? ',' : '\n');
    }
}

void csv_append_notes(GString *out, const json_t *gradebook) {
    g_string_append(out, "student,id,lab,kind,note\n");
    FOR_EACH_AT(student, gradebook, "students") {
        if (flag_at(student, "late")) append_note(out, student, NULL, "late", "");
        FOR_EACH_AT(mark, student, "labs") {
            if (*text_at(mark, "note"))
                append_note(out, student, mark, text_at(mark, "state"), text_at(mark, "note"));
            if (*text_at(mark, "same_as"))
                append_note(out, student, mark, "same as solution", text_at(mark, "same_as"));
        }
    }
    FOR_EACH_AT(stray, gradebook, "strays")
    append_note(out, NULL, NULL, "no student's", json_string_value(stray));
}
