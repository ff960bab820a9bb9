/* The gradebook as spreadsheets. */
#include "report/grade_files.h"

void csv_append_text(GString *out, const char *text) {
    const char *first = text + strspn(text, " ");
    bool formula = *first && strchr("=+-@\t\r", *first);
    bool quoted = formula || strpbrk(text, ",;\t\"\r\n");
    if (quoted) g_string_append(out, formula ? "\"'" : "\"");
    for (const char *at = text; *at; at++)
        g_string_append_len(out, *at == '"' ? "\"\"" : at, 1 + (*at == '"'));
    if (quoted) g_string_append_c(out, '"');
}

static void append_score(GString *out, int score) {
    g_string_append_c(out, ',');
    if (score != SCORE_BLANK) g_string_append_printf(out, "%d", score);
}

void csv_append_grades(GString *out, const Gradebook *book) {
    g_string_append(out, "student");
    for (guint lab = 0; lab < book->labs->len; lab++)
        csv_append_text(g_string_append_c(out, ','), ((GradedLab *)book->labs->pdata[lab])->name);
    g_string_append(out, ",total\n");
    for (guint i = 0; i < book->students->len; i++) {
        const Student *student = student_at(book, i);
        csv_append_text(out, student->label);
        for (guint lab = 0; lab < book->labs->len; lab++)
            append_score(out, grade_at(student, lab)->score);
        append_score(out, student_total(student));
        g_string_append_c(out, '\n');
    }
}

static void append_note(GString *out, const Student *student, const char *lab, const char *kind,
                        const char *note) {
    const char *cells[] = {student ? student->label : "",
                           student && student->sender.id ? student->sender.id : "", lab, kind,
                           note};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        csv_append_text(out, cells[i]);
        g_string_append_c(out, i + 1 < G_N_ELEMENTS(cells) ? ',' : '\n');
    }
}

void csv_append_notes(GString *out, const Gradebook *book) {
    g_string_append(out, "student,id,lab,kind,note\n");
    for (guint i = 0; i < book->students->len; i++) {
        const Student *student = student_at(book, i);
        if (student->sender.late) append_note(out, student, "", "late", "");
        for (guint lab = 0; lab < book->labs->len; lab++) {
            const Grade *grade = grade_at(student, lab);
            const char *name = grade->lab->name;
            if (grade->note)
                append_note(out, student, name, grade_state_names[grade->state], grade->note);
            if (grade->same_as) append_note(out, student, name, "same as solution", grade->same_as);
        }
    }
    for (guint i = 0; i < book->notices->len; i++) {
        const Notice *notice = &g_array_index(book->notices, Notice, i);
        if (notice->kind != NOTICE_DONE)
            append_note(out, NULL, "", notice_kind_names[notice->kind], notice->text);
    }
}
