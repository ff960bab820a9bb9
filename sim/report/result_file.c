#include "report/result_file.h"

#include "base/text.h"

/* A file that is read back may have been edited, so its text is made safe again. */
static char *safe_copy(const char *text) {
    if (!text) return NULL;
    GString *safe = g_string_new(NULL);
    text_append_safe(safe, str_of(text));
    return g_string_free(safe, FALSE);
}

static int index_of(const char *name, const char *const *names, int count) {
    while (count > 0 && strcmp(names[count - 1], name) != 0) count--;
    return count - 1;
}

/* Whether it can be one part of a path in the report. */
static bool is_plain_name(const char *name) {
    return *name && *name != '.' && !strpbrk(name, "/\\");
}

static bool add_check(Grade *grade, json_t *entry) {
    const char *name, *title, *message = "", *diff = "", *hint = "", *watch = "";
    int passed, judged, score, max_score;
    json_t *rows = NULL;
    if (json_unpack(entry, "{ss ss sb sb si si s?s s?s s?s s?s s?o}", "name", &name, "title",
                    &title, "passed", &passed, "judged", &judged, "score", &score, "max_score",
                    &max_score, "message", &message, "diff", &diff, "hint", &hint, "watch", &watch,
                    "story", &rows) != 0)
        return false;
    g_autoptr(GString) story = g_string_new(NULL);
    for (size_t i = 0; json_is_string(json_array_get(rows, i)); i++)
        g_string_append_printf(story, "%s\n", json_string_value(json_array_get(rows, i)));
    GradedCheck check = {.name = safe_copy(name),
                         .title = safe_copy(title),
                         .passed = passed,
                         .judged = judged,
                         .score = score,
                         .max_score = max_score,
                         .message = safe_copy(message),
                         .diff = safe_copy(diff),
                         .story = safe_copy(story->str),
                         .hint = safe_copy(hint),
                         .watch = safe_copy(watch)};
    g_array_append_val(grade->checks, check);
    return true;
}

bool grade_take_verdict(Grade *grade, const json_t *verdict) {
    const char *file, *coverage;
    int passed;
    json_t *checks;
    if (json_unpack((json_t *)verdict, "{ss ss sb si so}", "file", &file, "coverage", &coverage,
                    "passed", &passed, "score", &grade->score, "checks", &checks) != 0 ||
        !is_plain_name(file))
        return false;
    for (size_t i = 0; i < json_array_size(checks); i++)
        if (!add_check(grade, json_array_get(checks, i))) return false;
    grade->state = GRADE_CHECKED;
    grade->passed = passed;
    grade->file = safe_copy(file);
    grade->coverage = safe_copy(coverage);
    grade->verdict = json_dumps(verdict, JSON_COMPACT);
    return true;
}

static json_t *score_to_json(int score) {
    return score == SCORE_BLANK ? json_null() : json_integer(score);
}

json_t *grade_to_json(const Grade *grade) {
    json_t *entry = json_pack(
        "{ss ss si ss sb so ss* ss* ss* so*}", "lab", grade->lab->name, "title", grade->lab->title,
        "max_score", grade->lab->max_score, "state", grade_state_names[grade->state], "passed",
        grade->passed, "score", score_to_json(grade->score), "submitted", grade->submitted, "note",
        grade->note, "same_as", grade->same_as, "untouched", grade->untouched ? json_true() : NULL);
    json_auto_t *verdict = grade->verdict ? json_loads(grade->verdict, 0, NULL) : NULL;
    json_object_update_missing(entry, verdict);
    return entry;
}

Grade *grade_from_json(const json_t *entry, const GradedLab *lab) {
    const char *name, *state_name, *submitted = NULL, *note = NULL, *same_as = NULL;
    int untouched = false;
    json_t *score;
    if (json_unpack((json_t *)entry, "{ss ss so s?s s?s s?s s?b}", "lab", &name, "state",
                    &state_name, "score", &score, "submitted", &submitted, "note", &note, "same_as",
                    &same_as, "untouched", &untouched) != 0)
        return NULL;
    int state = index_of(state_name, grade_state_names, GRADE_STATES);
    Grade *grade = grade_new(lab);
    if (state < 0 || strcmp(name, lab->name) != 0 ||
        (state == GRADE_CHECKED && !grade_take_verdict(grade, entry))) {
        grade_free(grade);
        return NULL;
    }
    grade->state = (GradeState)state;
    if (state == GRADE_MISSING && json_is_integer(score)) grade->score = 0;
    grade->submitted = safe_copy(submitted);
    grade->note = safe_copy(note);
    grade->same_as = safe_copy(same_as);
    grade->untouched = untouched;
    return grade;
}

void result_file_append(GString *out, const Gradebook *book, const Student *student) {
    json_t *labs = json_array();
    for (guint lab = 0; lab < student->grades->len; lab++)
        json_array_append_new(labs, grade_to_json(grade_at(student, lab)));
    const Sender *sender = &student->sender;
    json_auto_t *result = json_pack(
        "{ss ss* ss* sb s{ss ss ss sI} ss ss sI so si so}", "student", student->label, "name",
        student->roster_name, "id", sender->id, "late", sender->late, "download", "platform",
        platform_names[sender->platform], "name", sender->name, "prefix", sender->prefix, "upload",
        (json_int_t)sender->upload, "folder", student->folder, "version", student->version, "seed",
        (json_int_t)book->seed, "total", score_to_json(student_total(student)), "max_total",
        gradebook_max_total(book), "labs", labs);
    g_autofree char *text = json_dumps(result, JSON_INDENT(2));
    g_string_append_c(g_string_append(out, text), '\n');
}

static bool read_labs(Gradebook *book, const json_t *labs) {
    for (size_t i = 0; i < json_array_size(labs); i++) {
        const char *name, *title;
        int max_score;
        if (json_unpack(json_array_get(labs, i), "{ss ss si}", "lab", &name, "title", &title,
                        "max_score", &max_score) != 0 ||
            !is_plain_name(name))
            return false;
        gradebook_add_lab(book, name, title, max_score);
    }
    return true;
}

Student *result_file_read(Gradebook *book, const json_t *result) {
    const char *label, *folder, *version, *platform = "", *name = NULL;
    Sender sender = {.prefix = ""};
    json_int_t seed, upload = 0;
    json_t *labs;
    int late;
    if (json_unpack((json_t *)result, "{ss s?s sb s?{ss ss ss sI} ss ss sI so}", "student", &label,
                    "id", &sender.id, "late", &late, "download", "platform", &platform, "name",
                    &name, "prefix", &sender.prefix, "upload", &upload, "folder", &folder,
                    "version", &version, "seed", &seed, "labs", &labs) != 0)
        return NULL;
    if (!book->students->len) book->seed = (uint64_t)seed;
    if ((!book->students->len && !read_labs(book, labs)) || book->seed != (uint64_t)seed ||
        json_array_size(labs) != book->labs->len || !is_plain_name(folder))
        return NULL;
    sender.platform = (Platform)MAX(index_of(platform, platform_names, PLATFORMS), PLATFORM_NONE);
    sender.name = (char *)(name ? name : label);
    sender.late = late;
    sender.upload = (uint64_t)upload;

    Student *student = gradebook_add_student(book, &sender);
    student->label = safe_copy(label);
    student->folder = safe_copy(folder);
    g_free(student->version);
    student->version = safe_copy(version);
    for (guint lab = 0; lab < book->labs->len; lab++) {
        grade_free(grade_at(student, lab));
        student->grades->pdata[lab] =
            grade_from_json(json_array_get(labs, lab), book->labs->pdata[lab]);
        if (!grade_at(student, lab)) return NULL;
    }
    return student;
}
