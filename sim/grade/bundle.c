/* A student's folder holds nothing about a classmate, so it can be handed out. */
#include "grade/bundle.h"

#include <zip.h>

#include "base/translation.h"
#include "grade/report_files.h"
#include "report/grade_files.h"
#include "report/markup.h"
#include "report/result_file.h"

/* A zip that is being made in memory. */
typedef struct {
    zip_source_t *source;
    zip_t *zip;
} Upload;

static void upload_add(Upload *upload, const char *name, const GString *page) {
    enum { FIRST_OF_JANUARY_1980 = 1 << 5 | 1 }; /* the same grades give the same bytes */
    if (!upload->zip) {
        upload->source = zip_source_buffer_create(NULL, 0, 0, NULL);
        upload->zip = zip_open_from_source(upload->source, ZIP_TRUNCATE, NULL);
        zip_source_keep(upload->source);
    }
    zip_source_t *content =
        zip_source_buffer(upload->zip, g_memdup2(page->str, page->len), page->len, 1);
    zip_int64_t index = zip_file_add(upload->zip, name, content, ZIP_FL_ENC_UTF_8);
    if (index < 0)
        zip_source_free(content);
    else
        zip_file_set_dostime(upload->zip, (zip_uint64_t)index, 0, FIRST_OF_JANUARY_1980, 0);
}

static void upload_finish(Upload *upload, Publication *publication, const char *platform) {
    zip_stat_t facts;
    if (zip_close(upload->zip) != 0) {
        zip_discard(upload->zip);
    } else if (zip_source_stat(upload->source, &facts) == 0 &&
               zip_source_open(upload->source) == 0) {
        g_autofree char *bytes = g_malloc(facts.size);
        g_autofree char *name = g_strconcat(REPORT_FEEDBACK_ZIP, platform, ".zip", NULL);
        if (zip_source_read(upload->source, bytes, facts.size) == (zip_int64_t)facts.size)
            publication_add(publication, name, (Str){bytes, facts.size});
        zip_source_close(upload->source);
    }
    zip_source_free(upload->source);
}

/* Each platform knows whose a file is by the prefix that it gave the download. Canvas needs an
 * attachment's number there, and Moodle the kind of submission that holds files. */
static char *name_for_upload(const Sender *sender) {
    if (sender->platform == PLATFORM_CANVAS)
        return sender->upload ? g_strconcat(sender->prefix, REPORT_FEEDBACK, NULL) : NULL;
    if (sender->platform != PLATFORM_MOODLE) return NULL;
    return g_strdup_printf("%s%s%s_assignsubmission_file%s" REPORT_FEEDBACK, sender->name,
                           sender->id ? "_" : "", sender->id ? sender->id : "",
                           g_str_has_suffix(sender->prefix, "_/")  ? "_/"
                           : g_str_has_suffix(sender->prefix, "/") ? "/"
                                                                   : "_");
}

/* Empties `text`, for the next file. */
static void add_text(Publication *publication, const char *folder, const char *name,
                     GString *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    publication_add(publication, path, str_of_buffer(text));
    g_string_truncate(text, 0);
}

static void add_checked_file(Publication *publication, const Student *student, const Grade *grade) {
    g_autofree char *own = g_build_filename(REPORT_STUDENTS, student->folder, grade->file, NULL);
    g_autofree char *by_lab =
        g_build_filename(REPORT_SIMILARITY, grade->lab->name, student->folder, grade->file, NULL);
    publication_add(publication, own, str_of_bytes(grade->bytes));
    if (!grade->untouched) publication_add(publication, by_lab, str_of_bytes(grade->bytes));
}

/* A replay needs them beside the answer. */
static void add_modules(Publication *publication, const char *folder, const Student *student) {
    for (guint lab = 0; lab < student->grades->len; lab++) {
        GHashTable *modules = grade_at(student, lab)->modules;
        g_autoptr(GList) names = modules ? g_hash_table_get_keys(modules) : NULL;
        for (const GList *name = names; name; name = name->next) {
            g_autofree char *path = g_build_filename(folder, name->data, NULL);
            publication_add(publication, path,
                            str_of_bytes(g_hash_table_lookup(modules, name->data)));
        }
    }
}

static void add_student(Publication *publication, const char *template, const Gradebook *book,
                        const Student *student, Upload *upload) {
    g_autofree char *folder = g_build_filename(REPORT_STUDENTS, student->folder, NULL);
    g_autofree char *upload_name = name_for_upload(&student->sender);
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    feedback_append(body, book, student);
    markup_add_page(text, template, student_name(student), body->str);
    if (upload_name) upload_add(upload, upload_name, text);
    add_text(publication, folder, REPORT_FEEDBACK, text);
    result_file_append(text, book, student);
    add_text(publication, folder, REPORT_RESULT, text);
    junit_append(text, student);
    add_text(publication, folder, REPORT_JUNIT, text);
    for (guint lab = 0; lab < student->grades->len; lab++)
        if (grade_at(student, lab)->bytes)
            add_checked_file(publication, student, grade_at(student, lab));
    add_modules(publication, folder, student);
}

void bundle_add(Publication *publication, const char *template, const Gradebook *book) {
    Upload uploads[PLATFORMS] = {0};
    for (guint i = 0; i < book->students->len; i++) {
        const Student *student = student_at(book, i);
        add_student(publication, template, book, student, &uploads[student->sender.platform]);
    }
    for (int platform = 0; platform < PLATFORMS; platform++)
        if (uploads[platform].zip)
            upload_finish(&uploads[platform], publication, platform_names[platform]);

    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    class_page_append(body, book);
    markup_add_page(text, template, translation_of(SENTENCE("Class report")), body->str);
    add_text(publication, "", REPORT_PAGE, text);
    csv_append_notes(text, book);
    add_text(publication, "", REPORT_NOTES, text);
    csv_append_grades(text, book);
    add_text(publication, "", REPORT_GRADES, text);
}
