/* Sorting a download's files by who handed them in. */
#include "grade/class.h"

#include "base/limits.h"
#include "base/text.h"
#include "grade/names.h"

typedef struct {
    const Download *download;
    const Assignments *assignments;
} Sorter;

/* The first part of what is left of a file's path: a name at the top of the download. */
static Str top_of(const File *file) {
    return (Str){listing_own_path(file), strcspn(listing_own_path(file), "/")};
}

static bool is_inside_folder(const File *file) {
    return strchr(listing_own_path(file), '/') != NULL;
}

static bool leads_outside(const File *file) {
    return top_of(file).length == 0 || str_equal(top_of(file), STR(".."));
}

static size_t count_named_by(const GPtrArray *files, Platform platform) {
    size_t count = 0;
    for (guint i = 0; i < files->len; i++) {
        Sender sender = {0};
        count += sender_parse(&sender, platform, listing_own_path(files->pdata[i]));
        sender_clear(&sender);
    }
    return count;
}

/* What is at the top of a list of files. */
typedef struct {
    size_t containers; /* folders and zips */
    File *first;       /* in the first of them, or that zip itself */
    bool scripts;      /* lying beside them */
    bool answer;       /* one of those has a lab's name, so this is one student's folder */
    bool platform;     /* a name that Canvas or Moodle gave */
} Top;

static Top survey(const Sorter *sorter, const GPtrArray *files) {
    Top top = {.platform = count_named_by(files, PLATFORM_CANVAS) > 0 ||
                           count_named_by(files, PLATFORM_MOODLE) > 0};
    Str last = {0};
    for (guint i = 0; i < files->len; i++) {
        File *file = files->pdata[i];
        if (leads_outside(file) || str_equal(top_of(file), last)) continue;
        last = top_of(file);
        if (is_inside_folder(file) || listing_is_zip(file)) {
            if (top.containers++ == 0) top.first = file;
        } else {
            top.scripts |= answer_is_script(file, sorter->assignments);
            top.answer |= answer_has_lab_name(file, sorter->assignments);
        }
    }
    return top;
}

/* Zipping and unzipping leave a class inside one more folder or zip. That is told from a class of
 * one by what it holds: a platform's names, or several folders and no answer beside them. If so,
 * moves each file's `own` past the wrapping and returns true. */
static bool unwrap(const Sorter *sorter, GPtrArray *files, int depth) {
    Top top = survey(sorter, files);
    if (top.platform || (top.containers > 1 && !top.answer)) return true;
    if (top.containers != 1 || top.scripts || depth == LIMIT_UPLOAD_DEPTH) return false;

    Str wrapper = top_of(top.first);
    Allowance allowance = {LIMIT_UPLOAD_BYTES, LIMIT_UPLOAD_FILES};
    bool zipped = !is_inside_folder(top.first);
    g_autoptr(GPtrArray) inner =
        zipped ? listing_unzip(top.first, sorter->download->encoding, &allowance)
               : g_ptr_array_new();
    for (guint i = 0; !zipped && i < files->len; i++)
        if (str_equal(top_of(files->pdata[i]), wrapper)) g_ptr_array_add(inner, files->pdata[i]);

    for (guint i = 0; i < inner->len; i++) ((File *)inner->pdata[i])->own += wrapper.length + 1;
    g_autofree char *given = g_path_get_basename(sorter->download->path);
    g_autofree char *as_zip = g_strdup_printf("%.*s.zip", STR_ARG(wrapper));
    bool named_as_wrapper = str_is(wrapper, "SUBMISSIONS") || strcmp(given, as_zip) == 0;
    if (!unwrap(sorter, inner, depth + 1) && !(named_as_wrapper && !survey(sorter, inner).answer)) {
        for (guint i = 0; i < inner->len; i++) ((File *)inner->pdata[i])->own -= wrapper.length + 1;
        return false;
    }
    if (zipped) {
        top.first->own = strlen(top.first->path);
        g_ptr_array_extend_and_steal(files, g_steal_pointer(&inner));
    }
    return true;
}

/* "ann_13-xclaim" and "ann_12-crash" are one student's files. */
static char *without_lab_name(const char *stem, const Assignments *assignments) {
    g_autofree char *lower = g_ascii_strdown(stem, -1);
    for (guint i = 0; i < assignments->known->len; i++) {
        const char *lab = assignments->known->pdata[i], *found = strstr(lower, lab);
        if (!found) continue;
        size_t before = (size_t)(found - lower);
        const char *after = stem + before + strlen(lab);
        while (before && strchr("-_. ", stem[before - 1])) before--;
        return before ? g_strndup(stem, before) : g_strdup(after + strspn(after, "-_. "));
    }
    return NULL;
}

/* A student is a platform's prefix, or else a folder, an archive or a script with their name. Moves
 * the file's `own` past whatever is not the student's name for it. */
static bool find_sender(Sender *sender, const Sorter *sorter, File *file, Platform usual) {
    Platform other = usual == PLATFORM_CANVAS ? PLATFORM_MOODLE : PLATFORM_CANVAS;
    const char *path = listing_own_path(file);
    if (sender_parse(sender, usual, path) || sender_parse(sender, other, path)) {
        file->own += strlen(sender->prefix);
        file->upload = sender->upload;
        return true;
    }
    if (leads_outside(file)) return false;

    g_autofree char *top = g_strndup(path, top_of(file).length);
    if (is_inside_folder(file)) {
        *sender = (Sender){.name = g_strdup(top), .prefix = g_strdup(top)};
        file->own += strlen(top) + 1;
        return true;
    }
    bool script = answer_is_script(file, sorter->assignments) &&
                  !answer_has_lab_name(file, sorter->assignments);
    if (!script && !listing_is_zip(file) && !file->problem) return false;
    const char *dot = strrchr(top, '.');
    g_autofree char *stem = g_strndup(top, dot ? (size_t)(dot - top) : strlen(top));
    g_autofree char *name = script ? without_lab_name(stem, sorter->assignments) : NULL;
    if (name && !*name) return false;
    *sender = (Sender){.name = g_strdup(name ? name : stem), .prefix = g_strdup(name ? name : top)};
    return true;
}

static void submission_free(gpointer pointer) {
    Submission *submission = pointer;
    sender_clear(&submission->sender);
    g_array_unref(submission->answers);
    if (submission->files) g_ptr_array_unref(submission->files);
    g_free(submission);
}

/* Takes the sender. */
static Submission *add_submission(Class *class, Sender sender) {
    Submission *submission = g_new(Submission, 1);
    *submission = (Submission){.sender = sender,
                               .answers = g_array_new(FALSE, FALSE, sizeof(Answer)),
                               .files = g_ptr_array_new()};
    g_array_set_clear_func(submission->answers, (GDestroyNotify)answer_clear);
    g_ptr_array_add(class->submissions, submission);
    return submission;
}

char *sender_key(const Sender *sender) {
    if (sender->id) return g_strdup_printf("%d/%s/%s", sender->platform, sender->name, sender->id);
    return g_strdup_printf("%d/%s//%s", sender->platform, sender->name,
                           sender->platform == PLATFORM_NONE ? sender->prefix : "");
}

static void sort_by_sender(Class *class, const Sorter *sorter, GPtrArray *files) {
    unwrap(sorter, files, 0);
    Platform usual = count_named_by(files, PLATFORM_CANVAS) > count_named_by(files, PLATFORM_MOODLE)
                         ? PLATFORM_CANVAS
                         : PLATFORM_MOODLE;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++) {
        File *file = files->pdata[i];
        Sender sender = {0};
        if (!find_sender(&sender, sorter, file, usual)) {
            if (*listing_own_path(file)) g_ptr_array_add(class->strays, g_strdup(file->path));
            continue;
        }
        g_autofree char *key = sender_key(&sender);
        Submission *submission = g_hash_table_lookup(known, key);
        if (submission) {
            Sender *kept = &submission->sender;
            bool late = kept->late || sender.late;
            /* Feedback goes back under the prefix of the latest upload. */
            bool later = sender.upload > kept->upload;
            sender_clear(later ? kept : &sender);
            if (later) *kept = sender;
            kept->late = late;
        } else {
            submission = add_submission(class, sender);
            g_hash_table_insert(known, g_steal_pointer(&key), submission);
        }
        g_ptr_array_add(submission->files, file);
    }
}

/* Opens the student's zips, level by level, and keeps nothing but the answers. */
static void pick_answers(Submission *submission, const Sorter *sorter) {
    g_autoptr(GPtrArray) files = g_steal_pointer(&submission->files);
    g_autoptr(GPtrArray) unzipped =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Allowance allowance = {LIMIT_UPLOAD_BYTES, LIMIT_UPLOAD_FILES};
    guint next = 0;
    for (int depth = 0; depth <= LIMIT_UPLOAD_DEPTH; depth++)
        for (guint end = files->len; next < end; next++) {
            File *file = files->pdata[next];
            if (!listing_is_zip(file)) continue;
            if (depth == LIMIT_UPLOAD_DEPTH) {
                file->problem = say("It is inside {count} other zips.", PLACE(count, depth));
                continue;
            }
            GPtrArray *inner = listing_unzip(file, sorter->download->encoding, &allowance);
            g_ptr_array_extend(files, inner, NULL, NULL);
            g_ptr_array_add(unzipped, inner);
        }
    for (guint lab = 0; lab < sorter->assignments->graded->len; lab++) {
        Answer answer = answer_pick(files, sorter->assignments, lab, sorter->download->encoding);
        g_array_append_val(submission->answers, answer);
    }
}

/* The lab that the download is for, if it holds answers to that and none to those being graded. */
static const char *lab_instead(const Class *class) {
    const char *instead = NULL;
    for (guint i = 0; i < class->submissions->len; i++) {
        const GArray *answers = ((Submission *)class->submissions->pdata[i])->answers;
        for (guint lab = 0; lab < answers->len; lab++) {
            const Answer *answer = &g_array_index(answers, Answer, lab);
            if (answer->state != GRADE_MISSING) return NULL;
            if (!instead) instead = answer->other_lab;
        }
    }
    return instead;
}

Class *class_read(const Download *download, const Assignments *assignments, GError **error) {
    g_autoptr(GPtrArray) files = listing_new(download, error);
    if (!files) return NULL;
    Sorter sorter = {download, assignments};
    g_autoptr(Class) class = g_new(Class, 1);
    *class = (Class){.submissions = g_ptr_array_new_with_free_func(submission_free),
                     .strays = g_ptr_array_new_with_free_func(g_free),
                     .named_by_teacher = download->student != NULL};
    if (download->student) {
        GString *name = g_string_new(NULL);
        text_append_short(name, str_of(download->student), G_MAXINT);
        Sender sender = {.name = g_string_free(name, FALSE), .prefix = g_strdup("")};
        g_ptr_array_extend(add_submission(class, sender)->files, files, NULL, NULL);
    } else {
        sort_by_sender(class, &sorter, files);
    }
    for (guint i = 0; i < class->submissions->len; i++)
        pick_answers(class->submissions->pdata[i], &sorter);

    const char *instead = download->student ? NULL : lab_instead(class);
    if (!class->submissions->len)
        fail_with(error, STATUS_USAGE,
                  "{path}: there is no student in it. It should hold a folder for each, or be a "
                  "download from Canvas or Moodle. For one student's work, add --student NAME.",
                  PLACE(path, download->path));
    else if (instead)
        fail_with(error, STATUS_USAGE,
                  "{path} holds answers to {lab}, and none to what --lab names. Nothing was "
                  "graded. Is this the right download?",
                  PLACE(path, download->path), PLACE(lab, instead));
    else
        return g_steal_pointer(&class);
    return NULL;
}

void class_free(Class *class) {
    if (!class) return;
    g_ptr_array_unref(class->submissions);
    g_ptr_array_unref(class->strays);
    g_free(class);
}
