/* Sorting a download's files by who handed them in. */
#include "grade/class.h"

#include "base/limits.h"
#include "base/text.h"

enum { FOLDER_NAME_BYTES = 80 };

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

/* Whether it is a script for one of the labs whose name fits that lab at least so well. */
static bool is_script(const Download *download, const File *file, Fit least) {
    Fit fit;
    for (size_t i = 0; i < download->lab_count; i++)
        if (answer_is_script(file, &download->labs[i], &fit, NULL) && fit >= least) return true;
    return false;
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

static Top survey(const Download *download, const GPtrArray *files) {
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
            top.scripts |= is_script(download, file, FIT_NONE);
            top.answer |= is_script(download, file, FIT_EXACT);
        }
    }
    return top;
}

/* Zipping and unzipping leave a class inside one more folder or zip. That is told from a class of
 * one by what it holds: a platform's names, or several folders and no answer beside them. If so,
 * moves each file's `own` past the wrapping and returns true. */
static bool unwrap(const Download *download, GPtrArray *files, int depth) {
    Top top = survey(download, files);
    if (top.platform || (top.containers > 1 && !top.answer)) return true;
    if (top.containers != 1 || top.scripts || depth == LIMIT_UPLOAD_DEPTH) return false;

    Str wrapper = top_of(top.first);
    Allowance allowance = {LIMIT_UPLOAD_BYTES, LIMIT_UPLOAD_FILES};
    bool zipped = !is_inside_folder(top.first);
    g_autoptr(GPtrArray) inner = zipped ? listing_unzip(top.first, &allowance) : g_ptr_array_new();
    for (guint i = 0; !zipped && i < files->len; i++)
        if (str_equal(top_of(files->pdata[i]), wrapper)) g_ptr_array_add(inner, files->pdata[i]);

    for (guint i = 0; i < inner->len; i++) ((File *)inner->pdata[i])->own += wrapper.length + 1;
    g_autofree char *given = g_path_get_basename(download->path);
    g_autofree char *as_zip = g_strdup_printf("%.*s.zip", STR_ARG(wrapper));
    bool named_as_wrapper = str_is(wrapper, "SUBMISSIONS") || strcmp(given, as_zip) == 0;
    if (!unwrap(download, inner, depth + 1) &&
        !(named_as_wrapper && !survey(download, inner).answer)) {
        for (guint i = 0; i < inner->len; i++) ((File *)inner->pdata[i])->own -= wrapper.length + 1;
        return false;
    }
    if (zipped) {
        top.first->own = strlen(top.first->path);
        g_ptr_array_extend_and_steal(files, g_steal_pointer(&inner));
    }
    return true;
}

/* A student is a platform's prefix, or else a folder, an archive or a script with their name. */
static bool find_sender(Sender *sender, const Download *download, const File *file,
                        Platform usual) {
    Platform other = usual == PLATFORM_CANVAS ? PLATFORM_MOODLE : PLATFORM_CANVAS;
    const char *path = listing_own_path(file);
    if (sender_parse(sender, usual, path) || sender_parse(sender, other, path)) return true;
    if (leads_outside(file)) return false;

    Str top = top_of(file);
    if (is_inside_folder(file)) {
        *sender = (Sender){.name = g_strndup(top.data, top.length), .length = top.length + 1};
        return true;
    }
    bool script = is_script(download, file, FIT_NONE) && !is_script(download, file, FIT_EXACT);
    if (!script && !listing_is_zip(file) && !file->problem) return false;
    const char *dot = strrchr(path, '.');
    *sender = (Sender){.name = g_strndup(path, dot ? (size_t)(dot - path) : top.length)};
    return true;
}

static void student_free(gpointer pointer) {
    Student *student = pointer;
    sender_clear(&student->sender);
    g_free(student->label);
    g_free(student->folder);
    g_array_unref(student->answers);
    g_free(student);
}

/* A student, and what is needed only while the download is being read. */
typedef struct {
    Student *student;
    char *mark; /* what tells them from a namesake */
    GPtrArray *files;
} Pile;

static Pile *pile_new(Class *class, Sender *sender, const char *mark) {
    Student *student = g_new0(Student, 1);
    student->sender = *sender;
    *sender = (Sender){0};
    student->answers = g_array_new(FALSE, FALSE, sizeof(Answer));
    g_array_set_clear_func(student->answers, (GDestroyNotify)answer_clear);
    g_ptr_array_add(class->students, student);
    Pile *pile = g_new(Pile, 1);
    *pile = (Pile){student, g_strdup(mark), g_ptr_array_new()};
    return pile;
}

static void pile_free(gpointer pointer) {
    Pile *pile = pointer;
    g_free(pile->mark);
    g_ptr_array_unref(pile->files);
    g_free(pile);
}

static void sort_into_piles(Class *class, GPtrArray *piles, const Download *download,
                            GPtrArray *files) {
    unwrap(download, files, 0);
    Platform usual = count_named_by(files, PLATFORM_CANVAS) > count_named_by(files, PLATFORM_MOODLE)
                         ? PLATFORM_CANVAS
                         : PLATFORM_MOODLE;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++) {
        File *file = files->pdata[i];
        Sender sender = {0};
        if (!find_sender(&sender, download, file, usual)) {
            if (*listing_own_path(file)) g_ptr_array_add(class->strays, g_strdup(file->path));
            continue;
        }
        Str top = top_of(file);
        g_autofree char *mark = sender.id ? g_strdup(sender.id) : g_strndup(top.data, top.length);
        g_autofree char *key = g_strdup_printf("%d/%s/%s", sender.platform, sender.name, mark);
        file->own += sender.length;
        file->upload = sender.upload;
        Pile *pile = g_hash_table_lookup(known, key);
        if (!pile) {
            pile = pile_new(class, &sender, mark);
            g_ptr_array_add(piles, pile);
            g_hash_table_insert(known, g_steal_pointer(&key), pile);
        }
        pile->student->sender.late |= sender.late;
        g_ptr_array_add(pile->files, file);
        sender_clear(&sender);
    }
}

/* Opens the student's zips, level by level, and reads nothing else but the answers. */
static void pick_answers(Pile *pile, const Download *download) {
    g_autoptr(GPtrArray) unzipped =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    Allowance allowance = {LIMIT_UPLOAD_BYTES, LIMIT_UPLOAD_FILES};
    guint next = 0;
    for (int depth = 0; depth <= LIMIT_UPLOAD_DEPTH; depth++)
        for (guint end = pile->files->len; next < end; next++) {
            File *file = pile->files->pdata[next];
            if (!listing_is_zip(file)) continue;
            if (depth == LIMIT_UPLOAD_DEPTH) {
                file->problem = g_strdup_printf("it is inside %d other zips", depth);
                continue;
            }
            GPtrArray *inner = listing_unzip(file, &allowance);
            g_ptr_array_extend(pile->files, inner, NULL, NULL);
            g_ptr_array_add(unzipped, inner);
        }
    for (size_t i = 0; i < download->lab_count; i++) {
        Answer answer = answer_pick(pile->files, &download->labs[i]);
        g_array_append_val(pile->student->answers, answer);
    }
}

/* `name`, or if that is taken in any case, `name` with the first free number. */
static char *claim_name(GHashTable *taken, const char *name) {
    char *free_name = g_strdup(name);
    for (int n = 2; !g_hash_table_add(taken, g_utf8_casefold(free_name, -1)); n++) {
        g_free(free_name);
        free_name = g_strdup_printf("%s-%d", name, n);
    }
    return free_name;
}

static char *folder_for(const char *label) {
    GString *folder = g_string_new(NULL);
    bool gap = false;
    for (const char *at = label; *at && folder->len < FOLDER_NAME_BYTES;
         at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool kept = g_unichar_isalnum(c) || g_unichar_ismark(c) || c == '_';
        if (kept && gap && folder->len) g_string_append_c(folder, '-');
        if (kept) g_string_append_unichar(folder, c);
        gap = !kept;
    }
    if (!folder->len) g_string_append(folder, "student");
    return g_string_free(folder, FALSE);
}

static void label_students(const GPtrArray *piles) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < piles->len; i++) {
        char *name = ((Pile *)piles->pdata[i])->student->sender.name;
        if (!g_hash_table_add(seen, name) || !strcmp(name, "anon") || !*name)
            g_hash_table_add(shared, name);
    }
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < piles->len; i++) {
        const Pile *pile = piles->pdata[i];
        Student *student = pile->student;
        const char *name = student->sender.name;
        bool marked = g_hash_table_contains(shared, name) && strcmp(name, pile->mark) != 0;
        student->label = marked ? g_strdup_printf("%s%s(%s)", name, *name ? " " : "", pile->mark)
                                : g_strdup(name);
        g_autofree char *folder = folder_for(student->label);
        student->folder = claim_name(folders, folder);
    }
}

static gint compare_labels(gconstpointer a, gconstpointer b) {
    return g_ascii_strcasecmp((*(Student *const *)a)->label, (*(Student *const *)b)->label);
}

Class *class_read(const Download *download, GError **error) {
    g_autoptr(GPtrArray) files = listing_new(download->path, download->skip, error);
    if (!files) return NULL;
    g_autoptr(Class) class = g_new(Class, 1);
    class->students = g_ptr_array_new_with_free_func(student_free);
    class->strays = g_ptr_array_new_with_free_func(g_free);

    g_autoptr(GPtrArray) piles = g_ptr_array_new_with_free_func(pile_free);
    if (download->student) {
        GString *name = g_string_new(NULL);
        text_append_short(name, str_of(download->student), G_MAXINT);
        Sender sender = {.name = g_string_free(name, FALSE)};
        Pile *pile = pile_new(class, &sender, "");
        g_ptr_array_extend(pile->files, files, NULL, NULL);
        g_ptr_array_add(piles, pile);
    } else {
        sort_into_piles(class, piles, download, files);
    }
    if (!piles->len) {
        status_fail(error, STATUS_USAGE,
                    "%s: there is no student in it. It should hold a folder for each, or be a "
                    "download from Canvas or Moodle. For one student's work, add --student NAME.",
                    download->path);
        return NULL;
    }
    for (guint i = 0; i < piles->len; i++) pick_answers(piles->pdata[i], download);
    label_students(piles);
    g_ptr_array_sort(class->students, compare_labels);
    return g_steal_pointer(&class);
}

void class_free(Class *class) {
    if (!class) return;
    g_ptr_array_unref(class->students);
    g_ptr_array_unref(class->strays);
    g_free(class);
}
