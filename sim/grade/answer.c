#include "grade/answer.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "grade/modules.h"
#include "grade/names.h"
#include "grade/report_files.h"
#include "lab/course.h"
#include "lab/languages.h"

enum { MOST_LISTED = 5, MOST_CHECKED = 5, MOST_READ = 100, PATH_SHOWN = 120, LONGEST_NAME = 255 };

/* Why a file might be the answer. Only the files with the best reason are candidates. */
typedef enum {
    REASON_NONE,
    REASON_ANY_TEXT,   /* answer.txt, when one lab is graded */
    REASON_ANY_SCRIPT, /* main.lua, likewise */
    REASON_HINT,       /* its folder or its first line names the lab */
    REASON_NAMED_TEXT, /* 13-xclaim.txt */
    REASON_NAMED,      /* 13-xclaim.lua */
} Reason;

typedef enum { FORM_SCRIPT, FORM_TEXT, FORM_OTHER } Form;

/* A file that might be the answer. */
typedef struct {
    const File *file;
    Reason reason;
    Form form;
    char *stem;
    const char *suffix;
    GBytes *bytes;
    char *problem;        /* if it has no bytes */
    const char *began_as; /* the other lab that its first line names, or NULL */
} Found;

typedef struct {
    const GPtrArray *files;
    const Assignments *assignments;
    const Assignment *assignment;
    const char *encoding;
    GHashTable *feedback_folders; /* the folders in which we returned feedback */
    GArray *edited, *starters;    /* of Found */
    GPtrArray *unplaced;          /* of File: neither this lab's nor another's */
    GPtrArray *others;            /* of File: other labs' */
    const char *other_lab;
    const File *empty; /* one that would be a candidate, but has no bytes */
    size_t read;
} AnswerSearch;

static const char *base_name(const File *file) {
    const char *slash = strrchr(listing_own_path(file), '/');
    return slash ? slash + 1 : listing_own_path(file);
}

static char *folder_of(const File *file) {
    return g_strndup(listing_own_path(file), (size_t)(base_name(file) - listing_own_path(file)));
}

/* The one of the lab's suffixes that comes last in the file's name, or else the usual one. */
static const char *suffix_of(const File *file, const Assignment *assignment) {
    g_autofree char *name = g_ascii_strdown(base_name(file), -1);
    const char *best = assignment->suffixes[0], *place = name;
    g_assert(best);
    for (const char *const *suffix = assignment->suffixes; *suffix; suffix++) {
        const char *found = g_strrstr(place, *suffix);
        if (found && !g_ascii_isalpha(found[strlen(*suffix)])) best = *suffix, place = found;
    }
    return best;
}

/* Returns the name without its endings. Notepad adds ".txt" to a script's, and whatever numbers a
 * copy then puts the number between the two: "13-xclaim.lua (1).txt". */
static char *split_name(const File *file, const char *suffix, Form *form) {
    /* No one types a longer name, and a zip can hold one that takes minutes to compare. */
    bool too_long = strlen(base_name(file)) > LONGEST_NAME;
    char *name = g_ascii_strdown(too_long ? "" : base_name(file), -1);
    char *ending = g_strrstr(name, suffix), *dot = strrchr(name, '.');
    const char *after = ending ? ending + strlen(suffix) : "";
    if (ending && (!after[strspn(after, "0123456789.-_ ()")] ||
                   (!g_ascii_isalpha(*after) && g_str_has_suffix(after, ".txt")))) {
        *form = FORM_SCRIPT;
        dot = ending;
    } else {
        static const char *const texts[] = {".txt", ".text", ".lua", ".redis", ".faults", NULL};
        *form = !too_long && (!dot || g_strv_contains(texts, dot)) ? FORM_TEXT : FORM_OTHER;
    }
    if (dot) *dot = '\0';
    return name;
}

bool answer_is_script(const File *file, const Assignments *assignments) {
    for (guint i = 0; i < assignments->graded->len; i++) {
        const Assignment *assignment = assignments->graded->pdata[i];
        Form form;
        g_autofree char *stem = split_name(file, suffix_of(file, assignment), &form);
        if (form == FORM_SCRIPT ||
            (form == FORM_TEXT && name_fit(stem, assignment->name) == FIT_WHOLE))
            return true;
    }
    return false;
}

bool answer_has_lab_name(const File *file, const Assignments *assignments) {
    for (guint i = 0; i < assignments->graded->len; i++) {
        const Assignment *assignment = assignments->graded->pdata[i];
        Form form;
        g_autofree char *stem = split_name(file, suffix_of(file, assignment), &form);
        g_autofree char *plain = name_without_copy_number(stem);
        if (form != FORM_OTHER && (name_is_only_lab(stem, assignment->name, "") ||
                                   name_is_only_lab(plain, assignment->name, "")))
            return true;
    }
    return false;
}

/* The lab that the text names best, or NULL. The one being looked for wins a tie. */
static const char *lab_named_by(const AnswerSearch *search, const char *text, Fit *fit) {
    const char *best = search->assignment->name;
    *fit = name_fit(text, best);
    for (guint i = 0; *fit != FIT_WHOLE && i < search->assignments->known->len; i++) {
        Fit other = name_fit(text, search->assignments->known->pdata[i]);
        if (other > *fit) *fit = other, best = search->assignments->known->pdata[i];
    }
    return *fit == FIT_NONE ? NULL : best;
}

static bool is_wanted(const AnswerSearch *search, const char *lab) {
    return lab && strcmp(lab, search->assignment->name) == 0;
}

/* The lab that the first line names. A private lab that was copied from another may keep its line.
 */
static const char *lab_by_heading(const AnswerSearch *search, const Source *source) {
    const char *heading = source ? assignments_heading_of(search->assignments, source) : NULL;
    return heading && heading == search->assignment->heading ? search->assignment->name : heading;
}

static const char *lab_by_essence(const AnswerSearch *search, const Source *source) {
    g_autofree char *essence = source ? assignment_essence(source) : NULL;
    return essence ? g_hash_table_lookup(search->assignments->owners, essence) : NULL;
}

static const char *lab_by_folder(const AnswerSearch *search, const File *file) {
    g_autofree char *folder = folder_of(file);
    g_autofree char *name = g_path_get_basename(folder);
    Fit fit;
    const char *lab = strlen(name) > LONGEST_NAME ? NULL : lab_named_by(search, name, &fit);
    return lab && (fit == FIT_WHOLE || strpbrk(name, "0123456789")) ? lab : NULL;
}

static void found_clear(gpointer pointer) {
    Found *found = pointer;
    g_free(found->stem);
    g_bytes_unref(found->bytes);
    g_free(found->problem);
}

/* Sets the bytes or the problem. Returns the text, if it is text. */
static Source *read_found(AnswerSearch *search, Found *found) {
    g_autoptr(GError) error = NULL;
    search->read++;
    found->bytes = listing_read(found->file, LIMIT_ANSWER_BYTES, &error);
    if (!found->bytes) {
        found->problem = g_strdup(error->message);
        return NULL;
    }
    Str bytes = str_of_bytes(found->bytes);
    size_t length;
    char *converted = search->encoding && !source_utf16_order(bytes) &&
                              !g_utf8_validate_len(bytes.data, bytes.length, NULL)
                          ? g_convert(bytes.data, (gssize)bytes.length, "UTF-8", search->encoding,
                                      NULL, &length, NULL)
                          : NULL;
    if (converted) {
        g_bytes_unref(found->bytes);
        found->bytes = g_bytes_new_take(converted, length);
    }
    Source *source = source_new("answer", str_of_bytes(found->bytes), NULL);
    if (!source) return NULL;
    /* Only now, or a transcript in another encoding would not be looked into. */
    g_free(source->name);
    source->name = g_strconcat("answer", found->suffix, NULL);
    return source;
}

/* Reads the file. Returns the other lab that it is for; or else NULL, with its reason set. */
static const char *look_inside(AnswerSearch *search, Found *found, const char *named,
                               bool *untouched) {
    g_autoptr(Source) source = read_found(search, found);
    const char *heading = lab_by_heading(search, source), *owner = lab_by_essence(search, source);
    bool script = found->form == FORM_SCRIPT, alone = search->assignments->graded->len == 1;
    *untouched = source && assignment_is_starter(search->assignment, source);
    if (is_wanted(search, named)) {
        found->reason = script ? REASON_NAMED : REASON_NAMED_TEXT;
        found->began_as = is_wanted(search, heading) ? NULL : heading;
        return found->began_as == owner && !*untouched ? owner : NULL;
    }
    const char *folder = lab_by_folder(search, found->file);
    if (is_wanted(search, owner) && !*untouched) owner = NULL; /* being right is no reason */
    const char *hinted = heading ? heading : named ? named : script && folder ? folder : owner;
    if (script && is_wanted(search, folder) && !named) hinted = folder;
    if (is_wanted(search, hinted) && (!named || alone))
        found->reason = REASON_HINT;
    else if (hinted)
        return named ? named : hinted;
    else if (alone)
        found->reason = script ? REASON_ANY_SCRIPT : REASON_ANY_TEXT;
    return NULL;
}

/* A folder, an opened zip, what `start` wrote beside the answers, or what `grade` gave back. */
static bool is_no_candidate(const AnswerSearch *search, const File *file) {
    static const char *const ours[] = {REPORT_FEEDBACK,       REPORT_RESULT,  REPORT_JUNIT,
                                       WORKSPACE_COURSE_FILE, "streamlab.py", NULL};
    g_autofree char *folder = folder_of(file);
    if (*folder && g_hash_table_contains(search->feedback_folders, folder)) return true;
    return !file->problem &&
           (!*base_name(file) || listing_is_zip(file) || g_strv_contains(ours, base_name(file)) ||
            file_has_suffix(base_name(file), ".md") || file_has_suffix(base_name(file), ".pyc"));
}

static void place_file(AnswerSearch *search, const File *file) {
    if (is_no_candidate(search, file)) return;
    Found found = {.file = file, .suffix = suffix_of(file, search->assignment)};
    found.stem = split_name(file, found.suffix, &found.form);
    Fit fit;
    const char *named = lab_named_by(search, found.stem, &fit), *other = NULL;
    bool untouched = false;
    if (fit == FIT_WHOLE && !is_wanted(search, named))
        other = named;
    else if (found.form != FORM_OTHER &&
             search->read < (is_wanted(search, named) ? 2 * MOST_READ : MOST_READ))
        other = look_inside(search, &found, named, &untouched);

    if (found.reason != REASON_NONE && found.bytes && !g_bytes_get_size(found.bytes)) {
        if (found.reason >= REASON_ANY_SCRIPT) search->empty = file;
    } else if (other) {
        g_ptr_array_add(search->others, (File *)file);
        if (!search->other_lab) search->other_lab = other;
    } else if (found.reason == REASON_NONE || (found.reason == REASON_ANY_TEXT && found.problem)) {
        g_ptr_array_add(search->unplaced, (File *)file);
    } else {
        g_array_append_val(untouched ? search->starters : search->edited, found);
        return;
    }
    found_clear(&found);
}

static char *shown_path(const File *file) {
    GString *path = g_string_new(NULL);
    const char *own = listing_own_path(file);
    text_append_short(path, str_of(*own ? own : file->path), PATH_SHOWN);
    return g_string_free(path, FALSE);
}

/* Adds a sentence whose {files} lists them, and whose {name} is what the answer should be called.
 */
static void note_files(Answer *answer, const AnswerSearch *search, const char *sentence,
                       const GPtrArray *files) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(files->len, MOST_LISTED); i++) {
        g_autofree char *path = shown_path(files->pdata[i]);
        g_string_append_printf(list, "%s%s", i ? say_between_items() : "", path);
    }
    if (files->len > MOST_LISTED) g_string_append_printf(list, " (+%u)", files->len - MOST_LISTED);
    g_autofree char *name =
        g_strconcat(search->assignment->name, search->assignment->suffixes[0], NULL);
    say_to(answer->note, sentence, PLACE(files, list->str), PLACE(name, name));
    text_append_space(answer->note);
}

static void note_unreadable(Answer *answer, const File *file, const char *problem) {
    g_autofree char *path = shown_path(file);
    say_to(answer->note, "{file} cannot be read. {cause} ", PLACE(file, path),
           PLACE(cause, problem));
}

/* Names the first file that might have held the answer but could not be looked into. */
static bool note_unopened(Answer *answer, const AnswerSearch *search) {
    for (guint i = 0; i < search->unplaced->len; i++) {
        const File *file = search->unplaced->pdata[i];
        if (!file->problem) continue;
        note_unreadable(answer, file, file->problem);
        return true;
    }
    return false;
}

/* Canvas numbers its uploads, so a file that was handed in again under its name is the later. */
static bool was_handed_in_again(const Found *found, const GArray *all) {
    g_autofree char *name = name_without_copy_number(found->stem);
    for (guint i = 0; found->reason == REASON_NAMED && i < all->len; i++) {
        const Found *other = &g_array_index(all, Found, i);
        if (other->reason != found->reason || other->file->upload <= found->file->upload) continue;
        g_autofree char *other_name = name_without_copy_number(other->stem);
        if (strcmp(name, other_name) == 0) return true;
    }
    return false;
}

static void add_candidate(Answer *answer, const AnswerSearch *search, const Found *found,
                          bool untouched) {
    for (guint i = 0; i < answer->candidates->len; i++)
        if (g_bytes_equal(g_array_index(answer->candidates, Candidate, i).bytes, found->bytes))
            return;
    Candidate candidate = {shown_path(found->file),    found->suffix,
                           g_bytes_ref(found->bytes),  NULL,
                           found->form != FORM_SCRIPT, untouched};
    if (language_of(found->suffix))
        candidate.modules = modules_beside(found->file, search->files, found->suffix);
    g_array_append_val(answer->candidates, candidate);
}

static GradeState choose_among_edited(Answer *answer, const AnswerSearch *search) {
    const Found *all = &g_array_index(search->edited, Found, 0);
    Reason best = REASON_NONE;
    for (guint i = 0; i < search->edited->len; i++) best = MAX(best, all[i].reason);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new();
    /* A file with no name to speak for it is not enough, while an archive stays shut. */
    bool unreadable = note_unopened(answer, search) && best < REASON_HINT;
    for (const Found *found = all; found < all + search->edited->len; found++) {
        if (found->reason < best || was_handed_in_again(found, search->edited)) {
            if (found->reason >= REASON_HINT) g_ptr_array_add(passed_over, (File *)found->file);
            continue;
        }
        g_ptr_array_add(taken, (File *)found->file);
        if (found->bytes) add_candidate(answer, search, found, false);
        if (found->problem && !unreadable) note_unreadable(answer, found->file, found->problem);
        unreadable |= found->problem != NULL;
        if (found->began_as && taken->len == 1)
            say_to(answer->note, "Its first line names another lab, {lab}. ",
                   PLACE(lab, found->began_as));
    }
    if (unreadable) return GRADE_UNREADABLE;
    if (answer->candidates->len > MOST_CHECKED || search->read >= 2 * MOST_READ ||
        (search->read >= MOST_READ && best < REASON_NAMED_TEXT)) {
        note_files(answer, search,
                   SENTENCE("Too many files could be the answer: {files}. Keep one, as {name}."),
                   taken);
        return GRADE_DOUBLED;
    }
    if (passed_over->len) {
        note_files(answer, search, SENTENCE("Took {files}."), taken);
        note_files(answer, search, SENTENCE("Also for this lab, and not graded: {files}."),
                   passed_over);
    } else if (search->starters->len && best < REASON_HINT) {
        note_files(answer, search, SENTENCE("Took {files}, since the starter is untouched."),
                   taken);
    }
    return GRADE_CHECKED;
}

static GradeState choose_without_edited(Answer *answer, const AnswerSearch *search) {
    answer->might_be_there = search->unplaced->len > 0;
    answer->other_lab = search->other_lab;
    if (search->empty)
        note_unreadable(answer, search->empty, SENTENCE("It is empty, as after a failed upload."));
    if (search->empty || note_unopened(answer, search)) return GRADE_UNREADABLE;
    if (search->starters->len) {
        const Found *starter = &g_array_index(search->starters, Found, 0);
        g_autofree char *path = shown_path(starter->file);
        say_to(answer->note, "{file} holds no work: it is the starter, untouched. ",
               PLACE(file, path));
        if (!answer->might_be_there) {
            add_candidate(answer, search, starter, true);
            return GRADE_CHECKED;
        }
    } else {
        note_files(answer, search, SENTENCE("{name} is missing."), search->others);
    }
    if (search->unplaced->len)
        note_files(answer, search, SENTENCE("The answer may be in {files}."), search->unplaced);
    else if (search->others->len)
        note_files(answer, search, SENTENCE("Handed in for other labs: {files}."), search->others);
    else
        say_to(answer->note, "No script was handed in.");
    return GRADE_MISSING;
}

static GHashTable *find_feedback_folders(const GPtrArray *files) {
    GHashTable *folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) pages = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->len; i++)
        if (strcmp(base_name(files->pdata[i]), REPORT_FEEDBACK) == 0)
            g_hash_table_add(pages, folder_of(files->pdata[i]));
    for (guint i = 0; i < files->len; i++) {
        if (strcmp(base_name(files->pdata[i]), REPORT_RESULT) != 0) continue;
        g_autofree char *folder = folder_of(files->pdata[i]);
        if (g_hash_table_contains(pages, folder))
            g_hash_table_add(folders, g_steal_pointer(&folder));
    }
    return folders;
}

static void candidate_clear(gpointer pointer) {
    Candidate *candidate = pointer;
    g_free(candidate->path);
    g_bytes_unref(candidate->bytes);
    if (candidate->modules) g_hash_table_unref(candidate->modules);
}

Answer answer_pick(const GPtrArray *files, const Assignments *assignments, size_t lab,
                   const char *encoding) {
    g_autoptr(GHashTable) feedback_folders = find_feedback_folders(files);
    g_autoptr(GArray) edited = g_array_new(FALSE, FALSE, sizeof(Found));
    g_autoptr(GArray) starters = g_array_new(FALSE, FALSE, sizeof(Found));
    g_autoptr(GPtrArray) unplaced = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    g_array_set_clear_func(edited, found_clear);
    g_array_set_clear_func(starters, found_clear);
    AnswerSearch search = {.files = files,
                           .assignments = assignments,
                           .assignment = assignments->graded->pdata[lab],
                           .encoding = encoding,
                           .feedback_folders = feedback_folders,
                           .edited = edited,
                           .starters = starters,
                           .unplaced = unplaced,
                           .others = others};
    for (guint i = 0; i < files->len; i++) place_file(&search, files->pdata[i]);

    Answer answer = {.candidates = g_array_new(FALSE, FALSE, sizeof(Candidate)),
                     .note = g_string_new(NULL)};
    g_array_set_clear_func(answer.candidates, candidate_clear);
    answer.state = edited->len ? choose_among_edited(&answer, &search)
                               : choose_without_edited(&answer, &search);
    return answer;
}

void answer_clear(Answer *answer) {
    g_array_unref(answer->candidates);
    g_string_free(answer->note, TRUE);
}
