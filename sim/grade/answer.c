/* Choosing among a student's files. */
#include "grade/answer.h"

#include "base/limits.h"
#include "base/text.h"

enum { MOST_NAMED = 5, MOST_COMPARED = 20, PATH_SHOWN = 120, LONGEST_NAME = 255 };

typedef struct {
    const File *file;
    Fit fit;
    uint64_t copy;
} Script;

static const char *base_name(const File *file) {
    const char *slash = strrchr(listing_own_path(file), '/');
    return slash ? slash + 1 : listing_own_path(file);
}

static bool cut_suffix(char *name, const char *suffix) {
    if (!g_str_has_suffix(name, suffix)) return false;
    name[strlen(name) - strlen(suffix)] = '\0';
    return true;
}

bool answer_is_script(const File *file, const Wanted *wanted, Fit *fit, uint64_t *copy) {
    g_autofree char *stem = g_ascii_strdown(base_name(file), -1);
    cut_suffix(stem, ".txt"); /* Notepad adds it, and Explorer hides it */
    if (!cut_suffix(stem, wanted->suffix)) return false;
    /* No one types a longer name, and a zip can hold one that takes minutes to compare. */
    if (strlen(stem) > LONGEST_NAME) *stem = '\0';
    *fit = name_fit(stem, wanted->lab_name, copy);
    return true;
}

static void append_path(GString *out, const File *file) {
    const char *own = listing_own_path(file);
    text_append_short(out, str_of(*own ? own : file->path), PATH_SHOWN);
}

static void append_paths(GString *out, const GPtrArray *files) {
    for (guint i = 0; i < MIN(files->len, MOST_NAMED); i++) {
        if (i) g_string_append(out, ", ");
        append_path(out, files->pdata[i]);
    }
    if (files->len > MOST_NAMED)
        g_string_append_printf(out, " and %u more", files->len - MOST_NAMED);
    g_string_append(out, ". ");
}

static void append_unreadable(GString *out, const File *file, const char *cause) {
    append_path(out, file);
    g_string_append_printf(out, " cannot be read: %s. ", cause);
}

static bool same_folder(const File *a, const File *b) {
    Str folder_a = {listing_own_path(a), (size_t)(base_name(a) - listing_own_path(a))};
    Str folder_b = {listing_own_path(b), (size_t)(base_name(b) - listing_own_path(b))};
    return str_equal(folder_a, folder_b);
}

/* Whether `a` is plainly the one to grade: better named, or handed in again under the lab's name.
 */
static bool replaces(const Script *a, const Script *b) {
    if (a->fit != b->fit || a->fit != FIT_EXACT) return a->fit > b->fit;
    if (a->file->upload != b->file->upload) return a->file->upload > b->file->upload;
    return a->copy > b->copy && same_folder(a->file, b->file);
}

static GArray *find_scripts(const GPtrArray *files, const Wanted *wanted) {
    GArray *scripts = g_array_new(FALSE, FALSE, sizeof(Script));
    for (guint i = 0; i < files->len; i++) {
        Script script = {.file = files->pdata[i]};
        if (answer_is_script(script.file, wanted, &script.fit, &script.copy) &&
            (script.fit != FIT_NONE || wanted->alone))
            g_array_append_val(scripts, script);
    }
    return scripts;
}

/* Names the first file that might have held the answer but could not be looked into. */
static bool note_unopened(GString *note, const GPtrArray *files, const Wanted *wanted) {
    for (guint i = 0; i < files->len; i++) {
        const File *file = files->pdata[i];
        Fit fit;
        if (!file->problem || answer_is_script(file, wanted, &fit, NULL)) continue;
        append_unreadable(note, file, file->problem);
        return true;
    }
    return false;
}

static void note_missing(GString *note, const GPtrArray *files, const Wanted *wanted) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++)
        if (*base_name(files->pdata[i])) g_ptr_array_add(others, files->pdata[i]);
    g_string_append_printf(note, "%s%s is missing. ", wanted->lab_name, wanted->suffix);
    g_string_append(note, others->len ? "Handed in: " : "No file was handed in.");
    if (others->len) append_paths(note, others);
}

static bool all_alike(const GPtrArray *files) {
    if (files->len > MOST_COMPARED) return false;
    g_autoptr(GBytes) first = listing_read(files->pdata[0], LIMIT_ANSWER_BYTES, NULL);
    for (guint i = 1; i < files->len; i++) {
        g_autoptr(GBytes) other = listing_read(files->pdata[i], LIMIT_ANSWER_BYTES, NULL);
        if (!first || !other || !g_bytes_equal(first, other)) return false;
    }
    return true;
}

static AnswerState choose(Answer *answer, const GArray *scripts, const Wanted *wanted) {
    const Script *all = &g_array_index(scripts, Script, 0), *best = all;
    for (guint i = 1; i < scripts->len; i++)
        if (replaces(&all[i], best)) best = &all[i];
    g_autoptr(GPtrArray) tied = g_ptr_array_new();
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new();
    for (guint i = 0; i < scripts->len; i++) {
        if (!replaces(best, &all[i])) g_ptr_array_add(tied, (File *)all[i].file);
        if (&all[i] != best && all[i].fit != FIT_NONE)
            g_ptr_array_add(passed_over, (File *)all[i].file);
    }
    if (tied->len > 1 && !all_alike(tied)) {
        if (best->fit == FIT_NONE) g_string_append(answer->note, "No file has the lab's name. ");
        g_string_append(answer->note, "More than one file could be the answer, and they differ: ");
        append_paths(answer->note, tied);
        g_string_append_printf(answer->note, "Keep one, as %s%s.", wanted->lab_name,
                               wanted->suffix);
        return ANSWER_DOUBLED;
    }

    g_autoptr(GError) error = NULL;
    answer->path = g_strdup(listing_own_path(best->file));
    answer->bytes = listing_read(best->file, LIMIT_ANSWER_BYTES, &error);
    if (error) append_unreadable(answer->note, best->file, error->message);
    if (passed_over->len) {
        g_string_append(answer->note, "There is more than one file for this lab. Took ");
        append_path(answer->note, best->file);
        g_string_append(answer->note, ", not ");
        append_paths(answer->note, passed_over);
    }
    return error ? ANSWER_UNREADABLE : ANSWER_FOUND;
}

Answer answer_pick(const GPtrArray *files, const Wanted *wanted) {
    Answer answer = {.note = g_string_new(NULL)};
    g_autoptr(GArray) scripts = find_scripts(files, wanted);
    if (scripts->len)
        answer.state = choose(&answer, scripts, wanted);
    else
        answer.state = ANSWER_MISSING;
    if (note_unopened(answer.note, files, wanted) && !scripts->len)
        answer.state = ANSWER_UNREADABLE;
    if (answer.state == ANSWER_MISSING) note_missing(answer.note, files, wanted);
    g_string_truncate(answer.note, text_trim(str_of_buffer(answer.note)).length);
    return answer;
}

void answer_clear(Answer *answer) {
    g_free(answer->path);
    g_bytes_unref(answer->bytes);
    if (answer->note) g_string_free(answer->note, TRUE);
}
