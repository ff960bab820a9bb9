/* The labs, and the files of a workspace. */
#include "base/file.h"
#include "base/kit.h"
#include "base/limits.h"
#include "lab/catalog.h"
#include "lab/edition.h"
#include "lab/load.h"
#include "lab/translated.h"
#include "web/engine/request.h"
#include "workspace/needed.h"
#include "workspace/solution.h"
#include "workspace/workspace.h"

static json_t *describe_lab(const char *folder, GError **error) {
    g_autoptr(Lab) lab = lab_load(folder, error);
    g_autoptr(Source) handout = lab ? translated_page(lab, "README.md", error) : NULL;
    g_autoptr(Source) starter = handout ? translated_starter(lab, lab_suffix(lab), 1, error) : NULL;
    if (!starter) return NULL;
    g_autofree char *answer = lab_answer_name(lab);
    return json_pack("{so so ss so ss ss so sb sb sb sb}", "name", json_safe(lab->name), "title",
                     json_safe(lab->title), "kind", lab->kind->name, "answerFile",
                     json_safe(answer), "handout", handout->text, "starter", starter->text, "hints",
                     json_safe_list(lab->hints), "isProgram", lab->kind->is_program, "hasSolution",
                     solution_exists(lab), "hasWorksheet", lab->kind->write_worksheet != NULL,
                     "isPacked", lab->is_packed);
}

json_t *answer_catalog(G_GNUC_UNUSED const json_t *request, GError **error) {
    g_auto(GStrv) folders = lab_list(NULL);
    json_auto_t *labs = json_array();
    for (char **folder = folders; *folder; folder++)
        if (json_array_append_new(labs, describe_lab(*folder, error)) != 0) return NULL;
    return json_pack("{ss sO so ss sI si}", "version", KIT_VERSION, "labs", labs, "look",
                     canvas_describe(), "courseFile", WORKSPACE_COURSE_FILE, "mostAnswerBytes",
                     (json_int_t)LIMIT_ANSWER_BYTES, "hungMs", LIMIT_HUNG_CPU_MS);
}

static void add_solution(json_t *files, const Lab *lab) {
    g_auto(GStrv) paths = lab_files(lab, "solutions");
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    translated_add_pages(pages, lab, SOLUTION_FILE);
    json_array_append_new(files, json_string(SOLUTION_FILE));
    for (guint i = 0; i < pages->len; i++)
        json_array_append_new(files, json_string(pages->pdata[i]));
    for (char **path = paths; *path; path++)
        if (file_has_suffix(*path, lab_suffix(lab)))
            json_array_append_new(files, json_sprintf("solutions%s", strrchr(*path, '/')));
}

/* Those that a student needs, as `pack` finds them. A pack's solutions stay out even if it has
 * them: a site may be public. */
json_t *answer_lab_files(const json_t *request, GError **error) {
    g_autoptr(Lab) lab = lab_open(request_text(request, "lab"), error);
    g_auto(GStrv) names = lab ? needed_files(lab, error) : NULL;
    if (!names) return NULL;
    json_t *files = json_safe_list(names);
    if (lab->is_packed) json_array_append_new(files, json_string(EDITION_FILE));
    if (!lab->is_packed && solution_exists(lab)) add_solution(files, lab);
    return files;
}

json_t *answer_starter(const json_t *request, GError **error) {
    g_autoptr(Lab) lab = lab_open(request_text(request, "lab"), error);
    g_autoptr(Source) starter =
        lab ? translated_starter(lab, lab_suffix(lab), (uint64_t)request_number(request, "seed"),
                                 error)
            : NULL;
    return starter ? json_string(starter->text) : NULL;
}

/* A file as a person saved it, as the text that an editor can hold. */
json_t *answer_decode(const json_t *request, GError **error) {
    g_autoptr(Source) source =
        source_read(request_text(request, "file"), LIMIT_ANSWER_BYTES, error);
    if (!source) return NULL;
    return json_pack("{ss sb}", "text", source->text, "isExact", !source->not_utf8);
}
