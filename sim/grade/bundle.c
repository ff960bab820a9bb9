/* The report's files. A student's folder holds nothing about a classmate, so it can be handed out.
 */
#include "grade/bundle.h"

#include "report/gradebook.h"
#include "report/markup.h"

typedef void Writer(GString *out, const json_t *value);

static void json_append(GString *out, const json_t *value) {
    g_autofree char *text = json_dumps(value, JSON_INDENT(2));
    g_string_append_c(g_string_append(out, text), '\n');
}

static void add_bytes(Publication *publication, const char *folder, const char *name, Str bytes) {
    g_autofree char *path = g_strconcat(folder, name, NULL);
    publication_add(publication, path, bytes);
}

static void add_file(Publication *publication, const char *folder, const char *name, Writer *write,
                     const json_t *value) {
    g_autoptr(GString) text = g_string_new(NULL);
    write(text, value);
    add_bytes(publication, folder, name, str_of_buffer(text));
}

static GString *page_new(const char *template, const char *title, Writer *write,
                         const json_t *value) {
    g_autoptr(GString) body = g_string_new(NULL);
    write(body, value);
    GString *page = g_string_new(NULL);
    markup_add_page(page, template, title, body->str);
    return page;
}

static void add_student(Publication *publication, const char *template, const json_t *marks,
                        const Student *student) {
    g_autofree char *folder = g_strdup_printf("students/%s/", student->folder);
    g_autoptr(GString) page = page_new(template, student->label, feedback_append, marks);
    add_bytes(publication, folder, "feedback.html", str_of_buffer(page));
    add_file(publication, folder, "result.json", json_append, marks);
    add_file(publication, folder, "junit.xml", junit_append, marks);
    for (guint i = 0; i < student->answers->len; i++) {
        const json_t *mark = item_at(marks, "labs", i);
        if (!mark_is(mark, "graded")) continue;
        Str bytes;
        bytes.data =
            g_bytes_get_data(g_array_index(student->answers, Answer, i).bytes, &bytes.length);
        add_bytes(publication, folder, text_at(mark, "file"), bytes);
    }
}

void bundle_add(Publication *publication, const char *template, const json_t *gradebook,
                const Class *class, const Sheet *roster) {
    for (guint i = 0; i < class->students->len; i++)
        add_student(publication, template, item_at(gradebook, "students", i),
                    class->students->pdata[i]);
    g_autoptr(GString) page = page_new(template, "Class report", overview_append, gradebook);
    publication_add(publication, "index.html", str_of_buffer(page));
    add_file(publication, "", "notes.csv", csv_append_notes, gradebook);
    if (roster) {
        g_autoptr(GString) filled = g_string_new(NULL);
        sheet_append(filled, roster);
        publication_add(publication, "roster-filled.csv", str_of_buffer(filled));
    }
    add_file(publication, "", "grades.csv", csv_append_grades, gradebook);
}
