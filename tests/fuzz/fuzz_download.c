/* Fuzzes the listing of a zip, and through it the sorting of its files by student and the search
 * for each one's answer. Whatever the names in it, a student's folder stays inside the report. */
#include <glib/gstdio.h>

#include "base/file.h"
#include "grade/class.h"
#include "grade/labels.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Assignments *assignments;
    if (!assignments) assignments = assignments_open((char *[]){"13", NULL}, NULL);
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("XXXXXX.zip", &path, NULL), NULL);
    g_assert_true(file_replace(path, (Str){(const char *)data, size}, NULL));
    g_autoptr(GError) error = NULL;
    Download download = {.path = path, .skip = "", .encoding = size % 2 ? "CP932" : NULL};
    g_autoptr(Class) class = class_read(&download, assignments, &error);
    g_remove(path);
    g_assert_true((class == NULL) == (error != NULL));
    if (!class) return 0;

    g_autoptr(Gradebook) book = gradebook_new(1);
    for (guint i = 0; i < class->submissions->len; i++)
        gradebook_add_student(book, &((Submission *)class->submissions->pdata[i])->sender);
    labels_give(book);
    for (guint i = 0; i < book->students->len; i++) {
        g_assert_true(g_utf8_validate(student_at(book, i)->label, -1, NULL));
        g_assert_null(strpbrk(student_at(book, i)->folder, "./\\"));
    }
    return 0;
}
