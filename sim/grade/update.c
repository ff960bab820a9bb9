#include "grade/update.h"

#include "base/kit.h"
#include "grade/labels.h"
#include "grade/names.h"
#include "grade/report_files.h"
#include "report/result_file.h"

#define GROUP "report"

struct Update {
    char *folder;
    Gradebook *earlier;
    GKeyFile *settings;
    bool same_roster;
    const Class *class;
    GPtrArray *same;   /* for each submission, the earlier Student that it is, or NULL */
    GHashTable *again; /* those Students, as a set */
};

void update_free(Update *update) {
    if (!update) return;
    g_free(update->folder);
    gradebook_free(update->earlier);
    g_key_file_unref(update->settings);
    g_ptr_array_unref(update->same);
    g_hash_table_unref(update->again);
    g_free(update);
}

/* Someone may have edited the copy in the student's folder, to try a replay command. */
static void read_checked_files(const Publication *publication, Student *student) {
    for (guint lab = 0; lab < student->grades->len; lab++) {
        Grade *grade = grade_at(student, lab);
        if (grade->state != GRADE_CHECKED) continue;
        g_autofree char *own =
            g_build_filename(REPORT_STUDENTS, student->folder, grade->file, NULL);
        g_autofree char *copy = g_build_filename(REPORT_SIMILARITY, grade->lab->name,
                                                 student->folder, grade->file, NULL);
        grade->bytes = publication_read_earlier(publication, own, false);
        if (!grade->bytes) grade->bytes = publication_read_earlier(publication, copy, false);
    }
}

Update *update_open(const Publication *publication, const char *folder, GError **error) {
    g_autoptr(Update) update = g_new(Update, 1);
    *update = (Update){.folder = g_strdup(folder),
                       .earlier = gradebook_new(0),
                       .settings = g_key_file_new(),
                       .same = g_ptr_array_new(),
                       .again = g_hash_table_new(NULL, NULL)};
    if (!publication) return g_steal_pointer(&update);
    g_autoptr(GBytes) settings = publication_read_earlier(publication, REPORT_SETTINGS, false);
    if (settings) g_key_file_load_from_bytes(update->settings, settings, G_KEY_FILE_NONE, NULL);

    g_auto(GStrv) paths = publication_earlier_paths(publication);
    for (char **path = paths; *path; path++) {
        g_autoptr(GBytes) bytes = g_str_has_suffix(*path, "/" REPORT_RESULT)
                                      ? publication_read_earlier(publication, *path, true)
                                      : NULL;
        if (!bytes) continue;
        Str text = str_of_bytes(bytes);
        json_auto_t *result = json_loadb(text.data, text.length, 0, NULL);
        Student *student = result_file_read(update->earlier, result);
        if (!student) {
            fail_with(error, STATUS_USAGE,
                      "{folder}/{path} is no longer as it was written, so this report cannot be "
                      "updated. Remove that student's folder, or choose another --out.",
                      PLACE(folder, folder), PLACE(path, *path));
            return NULL;
        }
        read_checked_files(publication, student);
    }
    return g_steal_pointer(&update);
}

static GBytes *recall_bytes(GKeyFile *settings, const char *key) {
    g_autofree char *text = g_key_file_get_value(settings, GROUP, key, NULL);
    size_t length = 0;
    guchar *bytes = text ? g_base64_decode(text, &length) : NULL;
    return bytes ? g_bytes_new_take(bytes, length) : NULL;
}

static void recall_text(GKeyFile *settings, const char *key, char **value) {
    if (!*value) *value = g_key_file_get_string(settings, GROUP, key, NULL);
}

void update_recall_roster(Update *update, RosterOptions *options) {
    GKeyFile *settings = update->settings;
    if (options->bytes) return;
    options->bytes = recall_bytes(settings, "roster");
    update->same_roster = options->bytes != NULL;
    if (!options->bytes) return;
    if (!options->teams) options->teams = recall_bytes(settings, "teams");
    if (!options->columns)
        options->columns = g_key_file_get_string_list(settings, GROUP, "columns", NULL, NULL);
    recall_text(settings, "roster-name", &options->name);
    recall_text(settings, "teams-name", &options->teams_name);
    recall_text(settings, "encoding", &options->encoding);
    recall_text(settings, "out-of", &options->out_of);
}

static void keep_bytes(GKeyFile *settings, const char *key, GBytes *bytes) {
    if (!bytes) return;
    Str content = str_of_bytes(bytes);
    g_autofree char *text = g_base64_encode((const guchar *)content.data, content.length);
    g_key_file_set_value(settings, GROUP, key, text);
}

static void keep_text(GKeyFile *settings, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid) g_key_file_set_string(settings, GROUP, key, valid);
}

void update_append_settings(GString *out, const Gradebook *book, const Grading *grading,
                            const RosterOptions *options) {
    g_autoptr(GKeyFile) settings = g_key_file_new();
    g_key_file_set_uint64(settings, GROUP, "schedules", grading->schedules);
    keep_text(settings, "roster-name", options->name);
    keep_text(settings, "teams-name", options->teams_name);
    keep_text(settings, "encoding", options->encoding);
    keep_text(settings, "out-of", options->out_of);
    if (options->columns)
        g_key_file_set_string_list(settings, GROUP, "columns",
                                   (const char *const *)options->columns,
                                   g_strv_length(options->columns));
    for (guint i = 0; i < book->students->len; i++)
        if (student_at(book, i)->replaces)
            g_key_file_set_boolean(settings, "replace", student_at(book, i)->folder, true);
    keep_bytes(settings, "roster", options->bytes);
    keep_bytes(settings, "teams", options->teams);
    g_autofree char *text = g_key_file_to_data(settings, NULL, NULL);
    g_string_append(out, text);
}

/* Whether a sender whose key is new may yet be the earlier student. */
static bool may_be(const Sender *sender, const Student *student, bool named_by_teacher) {
    const Sender *earlier = &student->sender;
    if (named_by_teacher) {
        g_autofree char *given = name_letters(sender->name);
        g_autofree char *name = name_letters(earlier->name);
        return (*given && strcmp(given, name) == 0) || g_strcmp0(sender->name, earlier->id) == 0;
    }
    if (!sender->id || !earlier->id) return strcmp(sender->name, earlier->name) == 0;
    /* Canvas's number is a person's. Moodle's is a person's or a team's. */
    return strcmp(sender->id, earlier->id) == 0 &&
           (earlier->platform == PLATFORM_CANVAS ? sender->platform == PLATFORM_CANVAS
                                                 : g_str_has_prefix(earlier->name, sender->name));
}

static void match_by_key(Update *update) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool named = update->class->named_by_teacher;
    for (guint i = 0; i < update->earlier->students->len; i++) {
        Student *student = student_at(update->earlier, i);
        g_hash_table_insert(known, named ? g_strdup(student->label) : sender_key(&student->sender),
                            student);
        if (named && !g_hash_table_contains(known, student->folder))
            g_hash_table_insert(known, g_strdup(student->folder), student);
    }
    for (guint i = 0; i < update->class->submissions->len; i++) {
        const Sender *sender = &((Submission *)update->class->submissions->pdata[i])->sender;
        g_autofree char *key = named ? g_strdup(sender->name) : sender_key(sender);
        Student *student = g_hash_table_lookup(known, key);
        g_ptr_array_add(update->same, student);
        if (student) g_hash_table_add(update->again, student);
    }
}

static bool match_students(Update *update, GError **error) {
    match_by_key(update);
    bool named = update->class->named_by_teacher;
    for (guint i = 0; i < update->same->len; i++) {
        const Sender *sender = &((Submission *)update->class->submissions->pdata[i])->sender;
        Student *found = NULL;
        size_t count = 0;
        for (guint j = 0; !update->same->pdata[i] && j < update->earlier->students->len; j++) {
            Student *student = student_at(update->earlier, j);
            if (!g_hash_table_contains(update->again, student) && may_be(sender, student, named))
                found = student, count++;
        }
        if (count > 1 && named)
            return fail_with(error, STATUS_USAGE,
                             "The report has {count} students called {name}. Give --student as "
                             "grades.csv has it, such as '{label}'.",
                             PLACE(count, count), PLACE(name, sender->name),
                             PLACE(label, found->label));
        if (count == 1) g_hash_table_add(update->again, update->same->pdata[i] = found);
    }
    return true;
}

static bool was_not_handed_in_again(const Update *update, size_t submission, const char *lab,
                                    const GPtrArray *graded) {
    const GArray *answers = ((Submission *)update->class->submissions->pdata[submission])->answers;
    for (guint i = 0; i < graded->len; i++) {
        const Answer *answer = &g_array_index(answers, Answer, i);
        if (strcmp(((Assignment *)graded->pdata[i])->name, lab) == 0)
            return answer->state == GRADE_MISSING && !answer->might_be_there;
    }
    return true;
}

/* Leaves in the earlier book only the grades that stay. Returns whether there are any. */
static bool drop_replaced_grades(Update *update, const GPtrArray *graded) {
    bool any = g_hash_table_size(update->again) < update->earlier->students->len;
    for (guint i = 0; i < update->same->len; i++) {
        Student *student = update->same->pdata[i];
        for (guint lab = 0; student && lab < student->grades->len; lab++) {
            const Grade *grade = grade_at(student, lab);
            bool stays = was_not_handed_in_again(update, i, grade->lab->name, graded);
            any |= stays && grade->state == GRADE_CHECKED;
            if (!stays) grade_free(g_steal_pointer(&student->grades->pdata[lab]));
        }
    }
    return any;
}

static bool are_comparable(const Update *update, const Grading *grading, size_t schedules,
                           GError **error) {
    const Gradebook *earlier = update->earlier;
    const GPtrArray *graded = grading->assignments->graded;
    guint shared = 0;
    bool same_points = true;
    for (guint i = 0; i < graded->len; i++) {
        const Assignment *assignment = graded->pdata[i];
        int place = gradebook_find_lab(earlier, assignment->name);
        int points = place < 0 ? 0 : ((GradedLab *)earlier->labs->pdata[place])->max_score;
        shared += place >= 0;
        same_points &= !points || points == assignment->max_score;
    }
    const char *sentence =
        shared < MIN(graded->len, earlier->labs->len)
            ? SENTENCE("{folder} holds a report on other labs, such as {lab}. Name those labs too, "
                       "or choose another --out.")
        : grading->seed != earlier->seed || grading->schedules != schedules
            ? SENTENCE("{folder} holds other grades, made with seed {seed}. To add to them, leave "
                       "out --seed and --schedules. To change those, grade the whole class, or "
                       "choose another --out.")
        : !same_points || strcmp(student_at(earlier, 0)->version, KIT_VERSION) != 0
            ? SENTENCE("{folder} holds other grades, made with another version of streamlab or of "
                       "a lab. Grade the whole class, or choose another --out.")
            : NULL;
    return !sentence || fail_with(error, STATUS_USAGE, sentence, PLACE(folder, update->folder),
                                  PLACE(lab, ((GradedLab *)earlier->labs->pdata[0])->name),
                                  PLACE(seed, earlier->seed));
}

Gradebook *update_begin(Update *update, const Class *class, Grading *grading, bool seed_given,
                        GError **error) {
    const GPtrArray *graded = grading->assignments->graded, *earlier_labs = update->earlier->labs;
    update->class = class;
    if (!match_students(update, error)) return NULL;
    bool keeps = drop_replaced_grades(update, graded);
    if (keeps) {
        size_t schedules = g_key_file_has_group(update->settings, GROUP)
                               ? g_key_file_get_uint64(update->settings, GROUP, "schedules", NULL)
                               : grading->schedules;
        if (!seed_given) grading->seed = update->earlier->seed;
        if (!grading->schedules) grading->schedules = schedules;
        if (!are_comparable(update, grading, schedules, error)) return NULL;
    }
    Gradebook *book = gradebook_new(grading->seed);
    for (guint i = 0; keeps && earlier_labs->len >= graded->len && i < earlier_labs->len; i++) {
        const GradedLab *lab = earlier_labs->pdata[i];
        gradebook_add_lab(book, lab->name, lab->title, lab->max_score);
    }
    for (guint i = 0; i < graded->len; i++) {
        const Assignment *assignment = graded->pdata[i];
        int place = gradebook_find_lab(book, assignment->name);
        if (place < 0)
            gradebook_add_lab(book, assignment->name, assignment->lab ? assignment->lab->title : "",
                              assignment->max_score);
        else /* it has no points if it was broken then */
            ((GradedLab *)book->labs->pdata[place])->max_score = assignment->max_score;
    }
    return book;
}

/* Moves the grades that stay, and the names by which the teacher knows the student. */
static void take_over(const Update *update, Gradebook *book, Student *student, Student *earlier) {
    student->label = g_steal_pointer(&earlier->label);
    student->folder = g_steal_pointer(&earlier->folder);
    student->replaces |= update->same_roster &&
                         g_key_file_get_boolean(update->settings, "replace", student->folder, NULL);
    for (guint lab = 0; lab < earlier->grades->len; lab++) {
        Grade *kept = grade_at(earlier, lab);
        int place = kept ? gradebook_find_lab(book, kept->lab->name) : -1;
        if (place < 0) continue;
        /* Of two ways to be missing, the later is told. */
        if (kept->state == GRADE_MISSING && grade_at(student, (size_t)place)->note &&
            kept->score == SCORE_BLANK)
            continue;
        const char *instead = grade_at(student, (size_t)place)->note;
        if (instead && kept->state == GRADE_CHECKED &&
            (book->labs->len == 1 || update->class->named_by_teacher))
            gradebook_tell(book, NOTICE_CAUTION, "The earlier grade of {student} stays. {cause}",
                           PLACE(student, student->label), PLACE(cause, instead));
        kept->lab = book->labs->pdata[place];
        earlier->grades->pdata[lab] = student->grades->pdata[place];
        student->grades->pdata[place] = kept;
    }
}

static gint compare_labels(gconstpointer a, gconstpointer b) {
    const char *x = (*(Student *const *)a)->label, *y = (*(Student *const *)b)->label;
    return g_ascii_strcasecmp(x, y) ? g_ascii_strcasecmp(x, y) : strcmp(x, y);
}

void update_merge(Update *update, Gradebook *book) {
    size_t kept = 0;
    for (guint i = 0; i < update->same->len; i++) {
        Student *student = student_at(book, i), *earlier = update->same->pdata[i];
        if (earlier && student->sender.platform == PLATFORM_NONE) {
            sender_clear(&student->sender);
            student->sender = earlier->sender;
            earlier->sender = (Sender){0};
        }
        if (earlier) take_over(update, book, student, earlier);
    }
    for (guint i = 0; i < update->earlier->students->len; i++) {
        Student *earlier = student_at(update->earlier, i);
        if (g_hash_table_contains(update->again, earlier)) continue;
        take_over(update, book, gradebook_add_student(book, &earlier->sender), earlier);
        kept++;
    }
    for (guint i = 0; i < book->students->len; i++)
        for (guint lab = 0; lab < book->labs->len; lab++) {
            Grade *grade = grade_at(student_at(book, i), lab);
            if (grade->state == GRADE_MISSING && !grade->note)
                grade_note(grade, "No download for this lab has had this student in it.");
        }
    labels_give(book);
    if (kept && update->class->named_by_teacher && !update->same->pdata[0])
        gradebook_tell(book, NOTICE_CAUTION,
                       "{student} was not in the report, and has been added. If that was a slip, "
                       "remove students/{folder} and grade again.",
                       PLACE(student, student_at(book, 0)->label),
                       PLACE(folder, student_at(book, 0)->folder));
    if (kept)
        gradebook_tell(book, NOTICE_DONE,
                       say_for_count(kept, "Kept {count} student of the earlier report.",
                                     "Kept {count} students of the earlier report."),
                       PLACE(count, kept));
    g_ptr_array_sort(book->students, compare_labels);
}
