/* The console. The page edits the line, and keeps the history. */
#include "console/completion.h"
#include "lab/catalog.h"
#include "web/engine/request.h"

static Session *session;

static json_t *describe(const GString *out) {
    g_autofree char *prompt = session_prompt(session);
    return json_pack("{so so sb}", "text", json_safe(out->str), "prompt", json_safe(prompt),
                     "isOver", session->over);
}

static Origin *open_lab(const char *name, GError **error) {
    Lab *lab = lab_open(name, error);
    return lab ? origin_of_lab(lab, error) : NULL;
}

/* Whatever goes wrong, there is a session afterwards. */
json_t *answer_console_open(const json_t *request, GError **error) {
    const char *lab = request_text(request, "lab"), *example = request_text(request, "example");
    g_clear_pointer(&session, session_free);
    session = session_new(lab ? open_lab(lab, error) : NULL, true);
    if (example) {
        g_autoptr(Source) source = source_new("example", str_of(example), error);
        g_autoptr(GString) out = g_string_new(NULL);
        if (source) session_load(session, source, out, error);
    }
    return *error ? NULL : describe(session->transcript);
}

static void need_session(void) {
    if (!session) session = session_new(NULL, true);
}

json_t *answer_console_type(const json_t *request, GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    need_session();
    if (!session_type(session, str_of(request_text(request, "line")), out, error)) return NULL;
    return describe(out);
}

/* The line up to the cursor, as it is after Tab, and what there is to show. */
json_t *answer_complete(const json_t *request, G_GNUC_UNUSED GError **error) {
    g_autoptr(GString) typed = g_string_new(request_text(request, "typed"));
    g_autoptr(GString) out = g_string_new(NULL);
    need_session();
    Completion completion = completion_find(session, str_of_buffer(typed), out);
    g_autofree char *replacement = completion.replacement;
    if (replacement)
        g_string_append(g_string_truncate(typed, typed->len - completion.replaced_bytes),
                        replacement);
    return json_pack("{ss so}", "typed", typed->str, "text", json_safe(out->str));
}
