#include "workspace/pack.h"

#include <errno.h>
#include <stdio.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/os.h"
#include "base/po.h"
#include "base/text.h"
#include "base/translation.h"
#include "explore/verdict.h"
#include "lab/code.h"
#include "lab/edition.h"
#include "lab/load.h"
#include "lab/translated.h"
#include "workspace/needed.h"
#include "workspace/solution.h"

static bool reads_as(const Source *source, const char *path) {
    g_autoptr(Source) other = source_read(path, LIMIT_SCRIPT_BYTES, NULL);
    return other && str_equal(text_trim(str_of(source->text)), text_trim(str_of(other->text)));
}

/* A file that students need may be a secret one, or a link to one, or a copy. */
static bool is_free_to_give(const Lab *lab, const Source *source, GError **error) {
    g_autofree char *hidden = g_build_filename(lab->folder, LAB_HIDDEN_FILE, NULL);
    g_auto(GStrv) solutions = lab_files(lab, "solutions");
    const char *secret = reads_as(source, hidden) ? hidden : NULL;
    for (char **path = solutions; *path && !secret; path++)
        if (reads_as(source, *path)) secret = *path;
    return !secret ||
           fail_at(error, STATUS_USAGE, source, 0,
                   "students need this file, but it would give away {secret}, which has the same "
                   "text. Change it, or have the lab do without it.",
                   PLACE(secret, secret));
}

/* Adds the words of each remark in the file to the secret ones, or takes them out. */
static void mark_remarks(GHashTable *secrets, const char *path, bool are_secret) {
    g_autoptr(Source) source = source_read(path, LIMIT_SCRIPT_BYTES, NULL);
    if (!source) return;
    g_autoptr(GArray) found = syntax_remarks(source->text, syntax_of(path));
    for (guint i = 0; i < found->len; i++) {
        const char *words = g_array_index(found, Remark, i).words;
        if (are_secret)
            g_hash_table_add(secrets, g_strdup(words));
        else
            g_hash_table_remove(secrets, words);
    }
}

/* The origin gives away a comment that a solution has since lost, and the words give away one whose
 * entry names no origin. */
static bool is_for_students(const char *english, const char *origin, void *secrets) {
    return !strstr(origin, " solutions/") && !g_hash_table_contains(secrets, english);
}

/* A PO file has the comments of the solutions, in English too, so those stay behind. */
static bool copy_catalogue(const Lab *lab, const char *name, const char *copy, GError **error) {
    g_autoptr(Source) source = lab_read(lab, name, error);
    if (!source) return false;
    g_autoptr(GHashTable) secrets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) solutions = lab_files(lab, "solutions");
    for (char **path = solutions; *path; path++) mark_remarks(secrets, *path, true);
    for (const char *const *suffix = lab->kind->suffixes; *suffix; suffix++) {
        g_autofree char *starter = lab_starter_path_in(lab, *suffix);
        mark_remarks(secrets, starter, false);
    }
    g_autofree char *text = po_filtered(source->text, is_for_students, secrets);
    g_autofree char *to = g_build_filename(copy, name, NULL);
    return file_create(to, str_of(text), error);
}

/* A link is followed, since what it leads to will not be on a student's machine. A worksheet is
 * written anew, in case the teacher has begun to fill it in. */
static bool copy_file(Lab *lab, const char *name, const char *copy, GError **error) {
    if (file_has_suffix(name, ".po")) return copy_catalogue(lab, name, copy, error);
    g_autofree char *from = g_build_filename(lab->folder, name, NULL);
    g_autofree char *to = g_build_filename(copy, name, NULL);
    g_autofree char *starter = lab_starter_path(lab);
    const char *language = translation_switch(NULL); /* a pack is the same whoever makes it */
    g_autoptr(Source) source =
        strcmp(from, starter) == 0 ? lab_starter(lab, 1, error) : lab_read(lab, name, error);
    translation_switch(language);
    return source && is_free_to_give(lab, source, error) &&
           file_create(to, source_bytes(source), error);
}

static bool copy_as_it_is(const Lab *lab, const char *name, const char *copy, GError **error) {
    g_autofree char *to = g_build_filename(copy, name, NULL);
    g_autoptr(Source) source = lab_read(lab, name, error);
    return source && file_create(to, source_bytes(source), error);
}

/* A site that is made of the pack leaves these out, with the solutions. */
static bool copy_whole_catalogues(const Lab *lab, const char *copy, GError **error) {
    g_autofree char *folder = g_build_filename(copy, PACKED_SOLUTION_CATALOGUES, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    translated_add_catalogues(names, lab);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *packed =
            g_build_filename(PACKED_SOLUTION_CATALOGUES, names->pdata[i], NULL);
        bool is_copied = file_is_in(lab->folder, packed)
                             ? copy_as_it_is(lab, packed, copy, error)
                             : copy_as_it_is(lab, names->pdata[i], folder, error);
        if (!is_copied) return false;
    }
    return true;
}

/* Without the page, `streamlab solution` would show nothing, so the answers stay out too. */
static bool copy_solutions(const Lab *lab, const char *copy, GError **error) {
    if (!solution_exists(lab)) return true;
    g_autofree char *folder = g_build_filename(copy, "solutions", NULL);
    g_auto(GStrv) paths = lab_files(lab, "solutions");
    if (!file_make_folder(folder, error)) return false;
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_build_filename("solutions", strrchr(*path, '/') + 1, NULL);
        if (!copy_as_it_is(lab, name, copy, error)) return false;
    }
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    translated_add_pages(pages, lab, SOLUTION_FILE);
    for (guint i = 0; i < pages->len; i++)
        if (!copy_as_it_is(lab, pages->pdata[i], copy, error)) return false;
    return copy_whole_catalogues(lab, copy, error) &&
           copy_as_it_is(lab, SOLUTION_FILE, copy, error);
}

static bool mark_as_packed(const Lab *lab, const char *copy, PackOptions options, GError **error) {
    guint count = g_strv_length(lab->hints);
    guint usual = count && !lab->is_packed ? count - 1 : count;
    g_autofree char *text = edition_write(options.has_hints ? MIN(options.hints, count) : usual);
    g_autofree char *path = g_build_filename(copy, EDITION_FILE, NULL);
    return file_create(path, str_of(text), error);
}

/* Does as a student will: checks the starter, with nothing but the copy. */
static bool try_out(const Lab *lab, const char *copy, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(Lab) packed = lab_load(copy, &cause);
    Source *starter = packed ? lab_starter(packed, 1, &cause) : NULL;
    g_autoptr(Target) target = starter ? target_new(TARGET_LAB, packed, starter) : NULL;
    g_autoptr(Verdict) verdict = target ? verdict_reach(target, 1, 0, &cause) : NULL;
    if (!verdict)
        return fail_with(error, STATUS_BROKEN,
                         "{lab} does not run from the files that students would get:\n{cause}",
                         PLACE(lab, lab->folder), PLACE(cause, cause->message));
    return !verdict->passed ||
           fail_with(error, STATUS_USAGE,
                     "The starter of {lab} passes, so it would give the answer away. 'streamlab "
                     "test' checks this and the rest of a lab.",
                     PLACE(lab, lab->folder));
}

static void report_lab(const Lab *lab, const char *copy, GString *report) {
    g_auto(GStrv) paths = file_list(lab->folder);
    g_autoptr(GString) left_out = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        if (!file_is_in(copy, name) && strcmp(name, EDITION_FILE) != 0)
            g_string_append_printf(left_out, "%s%s", left_out->len ? say_between_items() : "",
                                   name);
    }
    say_to(report,
           left_out->len ? SENTENCE("Packed {lab}, without {files}.\n")
                         : SENTENCE("Packed {lab}.\n"),
           PLACE(lab, lab->name), PLACE(files, left_out->str));
}

static bool add_lab(const char *folder, const char *draft, PackOptions options, GString *report,
                    GError **error) {
    g_autoptr(Lab) lab = lab_load(folder, error);
    if (!lab) return false;
    g_autofree char *copy = g_build_filename(draft, lab->name, NULL);
    if (file_name_is_taken(copy))
        return fail_with(error, STATUS_USAGE,
                         "Two of the labs are named {lab}. Give each once, or rename one's folder.",
                         PLACE(lab, lab->name));
    g_auto(GStrv) needed = needed_files(lab, error);
    if (!needed || !file_make_folder(copy, error)) return false;
    for (char **name = needed; *name; name++)
        if (!copy_file(lab, *name, copy, error)) return false;
    if (options.with_solutions && !copy_solutions(lab, copy, error)) return false;
    report_lab(lab, copy, report);
    return mark_as_packed(lab, copy, options, error) && try_out(lab, copy, error);
}

/* The working folder is not free even if it is empty: a shell would be left in one that is gone. */
static bool is_free(const char *whole) {
    if (!file_name_is_taken(whole)) return true;
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    return listing && !g_dir_read_name(listing) && strcmp(here, whole) != 0;
}

static bool cannot_write(const char *out, GError **error) {
    return fail_with(error, STATUS_USAGE, "{folder}: cannot write it: {cause}", PLACE(folder, out),
                     PLACE(cause, g_strerror(errno)));
}

/* The course is written under a hidden name. Renaming it is one step, which fails if anything has
 * been put in its place meanwhile. */
bool pack_make(char **folders, const char *out, PackOptions options, GString *report,
               GError **error) {
    g_autofree char *whole = g_canonicalize_filename(out, NULL);
    if (!is_free(whole))
        return fail_with(error, STATUS_USAGE,
                         "{folder} exists already. Give the pack a new folder, or move that one "
                         "away.",
                         PLACE(folder, out));
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *draft = g_build_filename(parent, ".streamlab-draft-XXXXXX", NULL);
    if (!file_make_folder(parent, error)) return false;
    if (!g_mkdtemp_full(draft, 0777)) return cannot_write(out, error);
    bool is_whole = true;
    for (; *folders && is_whole; folders++)
        is_whole = add_lab(*folders, draft, options, report, error);
    if (is_whole && rename(draft, whole) != 0) is_whole = cannot_write(out, error);
    if (!is_whole) os_remove_tree(draft);
    return is_whole;
}
