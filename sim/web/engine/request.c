#include "web/engine/request.h"

#include <stdlib.h>

#include "base/text.h"
#include "base/translation.h"
#include "web/engine/host.h"

static json_t *answer_warm_up(G_GNUC_UNUSED const json_t *request, G_GNUC_UNUSED GError **error) {
    return json_object();
}

static const struct {
    const char *kind;
    Answer *answer;
} answers[] = {
    {"warmUp", answer_warm_up},
    {"catalog", answer_catalog},
    {"labFiles", answer_lab_files},
    {"starter", answer_starter},
    {"decode", answer_decode},
    {"check", answer_check},
    {"verb", answer_verb},
    {"consoleOpen", answer_console_open},
    {"consoleType", answer_console_type},
    {"complete", answer_complete},
    {"viewOpen", answer_view_open},
    {"viewFrame", answer_view_frame},
    {"viewReplay", answer_view_replay},
};

static char *asked, *replied;

const char *request_text(const json_t *request, const char *name) {
    return json_string_value(json_object_get(request, name));
}

double request_number(const json_t *request, const char *name) {
    return json_number_value(json_object_get(request, name));
}

bool request_flag(const json_t *request, const char *name) {
    return json_is_true(json_object_get(request, name));
}

json_t *json_safe(const char *text) {
    if (!text) return NULL;
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, str_of(text));
    return json_stringn(safe->str, safe->len);
}

json_t *json_safe_list(char **texts) {
    json_t *list = json_array();
    for (; *texts; texts++) json_array_append_new(list, json_safe(*texts));
    return list;
}

char *request_room(int bytes) {
    return asked = g_realloc(asked, (size_t)bytes);
}

static json_t *answer(const json_t *request, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        if (!g_strcmp0(answers[i].kind, request_text(request, "kind")))
            return answers[i].answer(request, error);
    fail_with(error, STATUS_USAGE, "This text holds a character that cannot be sent.");
    return NULL;
}

const char *request_answer(void) {
    json_auto_t *request = json_loads(asked, 0, NULL);
    g_autoptr(GError) error = NULL;
    pulse_begin_request();
    if (request_text(request, "language")) translation_choose(request_text(request, "language"));
    json_t *value = answer(request, &error);
    json_auto_t *reply =
        json_pack("{so* so*}", "value", value, "error", json_safe(error ? error->message : NULL));
    free(replied);
    return replied = json_dumps(reply, JSON_COMPACT);
}
