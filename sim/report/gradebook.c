#include "report/gradebook.h"

#include "base/kit.h"
#include "base/say.h"
#include "base/text.h"

/* Pages and the terminal translate these, and the notices' kinds. CSV and JSON do not. */
const char *const grade_state_names[GRADE_STATES] = {
    [GRADE_CHECKED] = SENTENCE("graded"),  [GRADE_MISSING] = SENTENCE("missing"),
    [GRADE_DOUBLED] = SENTENCE("doubled"), [GRADE_UNREADABLE] = SENTENCE("unreadable"),
    [GRADE_STOPPED] = SENTENCE("stopped"), [GRADE_BROKEN] = SENTENCE("broken")};
const char *const platform_names[PLATFORMS] = {
    [PLATFORM_NONE] = "none", [PLATFORM_CANVAS] = "canvas", [PLATFORM_MOODLE] = "moodle"};
const char *const notice_kind_names[NOTICE_KINDS] = {[NOTICE_UNFILLED] = SENTENCE("not filled in"),
                                                     [NOTICE_STRAY] = SENTENCE("no student's"),
                                                     [NOTICE_CAUTION] = SENTENCE("caution"),
                                                     [NOTICE_DONE] = SENTENCE("done")};

static void check_clear(gpointer pointer) {
    GradedCheck *check = pointer;
    char *texts[] = {check->name,  check->title, check->message, check->diff,
                     check->story, check->hint,  check->watch};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
}

Grade *grade_new(const GradedLab *lab) {
    Grade *grade = g_new(Grade, 1);
    *grade = (Grade){.lab = lab,
                     .state = GRADE_MISSING,
                     .score = SCORE_BLANK,
                     .checks = g_array_new(FALSE, FALSE, sizeof(GradedCheck))};
    g_array_set_clear_func(grade->checks, check_clear);
    return grade;
}

void grade_free(Grade *grade) {
    if (!grade) return;
    char *texts[] = {grade->submitted, grade->note,     grade->same_as,
                     grade->file,      grade->coverage, grade->verdict};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
    g_bytes_unref(grade->bytes);
    if (grade->modules) g_hash_table_unref(grade->modules);
    g_array_unref(grade->checks);
    g_free(grade);
}

void grade_add_note(Grade *grade, char *taken) {
    GString *note = g_string_new(grade->note);
    if (strchr(note->str, '\n'))
        g_string_append_c(note, '\n');
    else if (note->len)
        text_append_space(note);
    text_append_safe(note, text_trim(str_of(taken)));
    g_free(taken);
    g_free(grade->note);
    grade->note = g_string_free(note, FALSE);
}

void sender_clear(Sender *sender) {
    g_clear_pointer(&sender->name, g_free);
    g_clear_pointer(&sender->id, g_free);
    g_clear_pointer(&sender->prefix, g_free);
}

static void student_free(gpointer pointer) {
    Student *student = pointer;
    if (!student) return;
    sender_clear(&student->sender);
    g_free(student->label);
    g_free(student->folder);
    g_free(student->roster_name);
    g_free(student->version);
    g_ptr_array_unref(student->grades);
    g_free(student);
}

int student_total(const Student *student) {
    int total = 0;
    for (guint lab = 0; lab < student->grades->len; lab++) {
        if (grade_at(student, lab)->score == SCORE_BLANK) return SCORE_BLANK;
        total += grade_at(student, lab)->score;
    }
    return total;
}

const char *student_name(const Student *student) {
    return student->roster_name ? student->roster_name : student->label;
}

static void graded_lab_free(gpointer pointer) {
    GradedLab *lab = pointer;
    g_free(lab->name);
    g_free(lab->title);
    g_free(lab);
}

static void notice_clear(gpointer notice) {
    g_free(((Notice *)notice)->text);
}

Gradebook *gradebook_new(uint64_t seed) {
    Gradebook *book = g_new(Gradebook, 1);
    *book = (Gradebook){.seed = seed,
                        .labs = g_ptr_array_new_with_free_func(graded_lab_free),
                        .students = g_ptr_array_new_with_free_func(student_free),
                        .notices = g_array_new(FALSE, FALSE, sizeof(Notice))};
    g_array_set_clear_func(book->notices, notice_clear);
    return book;
}

void gradebook_free(Gradebook *book) {
    if (!book) return;
    g_ptr_array_unref(book->students);
    g_ptr_array_unref(book->labs);
    g_array_unref(book->notices);
    g_free(book->regrade);
    g_free(book);
}

void gradebook_add_lab(Gradebook *book, const char *name, const char *title, int max_score) {
    g_assert(book->students->len == 0);
    GradedLab *lab = g_new(GradedLab, 1);
    *lab = (GradedLab){g_strdup(name), g_strdup(title), max_score};
    g_ptr_array_add(book->labs, lab);
}

int gradebook_find_lab(const Gradebook *book, const char *name) {
    for (guint i = 0; i < book->labs->len; i++)
        if (strcmp(((GradedLab *)book->labs->pdata[i])->name, name) == 0) return (int)i;
    return -1;
}

Student *gradebook_add_student(Gradebook *book, const Sender *sender) {
    Student *student = g_new(Student, 1);
    *student = (Student){.sender = *sender,
                         .version = g_strdup(KIT_VERSION),
                         .grades = g_ptr_array_new_with_free_func((GDestroyNotify)grade_free)};
    student->sender.name = g_strdup(sender->name);
    student->sender.id = g_strdup(sender->id);
    student->sender.prefix = g_strdup(sender->prefix);
    for (guint lab = 0; lab < book->labs->len; lab++)
        g_ptr_array_add(student->grades, grade_new(book->labs->pdata[lab]));
    g_ptr_array_add(book->students, student);
    return student;
}

int gradebook_max_total(const Gradebook *book) {
    int total = 0;
    for (guint i = 0; i < book->labs->len; i++)
        total += ((GradedLab *)book->labs->pdata[i])->max_score;
    return total;
}

size_t gradebook_count_blanks(const Gradebook *book) {
    size_t blanks = 0;
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++)
            blanks += grade_at(student_at(book, i), lab)->score == SCORE_BLANK;
    return blanks;
}

void gradebook_add_notice(Gradebook *book, NoticeKind kind, char *taken) {
    GString *safe = g_string_new(NULL);
    text_append_short(safe, str_of(taken), G_MAXINT);
    g_free(taken);
    Notice notice = {kind, g_string_free(safe, FALSE)};
    g_array_append_val(book->notices, notice);
}
