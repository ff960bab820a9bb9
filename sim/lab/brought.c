#include "lab/brought.h"

#include "base/kit.h"
#include "base/text.h"
#include "lab/load.h"

bool brought_is_description(const char *name) {
    json_auto_t *description = json_loads(name, 0, NULL);
    return json_is_object(description);
}

/* Every byte is escaped, so the user's text stays text. */
static void append_lua_string(GString *lua, const char *text) {
    g_string_append_c(lua, '"');
    for (; *text; text++) g_string_append_printf(lua, "\\x%02x", (unsigned char)*text);
    g_string_append_c(lua, '"');
}

static void append_lua(GString *lua, json_t *value) {
    const char *key;
    size_t index;
    json_t *item;
    if (json_is_string(value)) {
        append_lua_string(lua, json_string_value(value));
    } else if (json_is_integer(value)) {
        g_string_append_printf(lua, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_array(value) || json_is_object(value)) {
        g_string_append_c(lua, '{');
        json_array_foreach(value, index, item) {
            append_lua(lua, item);
            g_string_append_c(lua, ',');
        }
        json_object_foreach(value, key, item) {
            append_lua_string(g_string_append_c(lua, '['), key);
            append_lua(g_string_append(lua, "]="), item);
            g_string_append_c(lua, ',');
        }
        g_string_append_c(lua, '}');
    } else {
        g_string_append(lua, json_is_true(value) ? "true" : "false");
    }
}

Lab *brought_load(const char *description, GError **error) {
    json_auto_t *worker = json_loads(description, 0, NULL);
    g_autoptr(GString) lua = g_string_new("return require 'build' ");
    append_lua(lua, worker);
    g_autofree char *folder = kit_path("labs/your-worker");
    g_autofree char *path = g_build_filename(folder, "lab.lua", NULL);
    Source *source = source_new(path, str_of_buffer(lua), error);
    Lab *lab = source ? lab_load_source(folder, source, error) : NULL;
    if (lab) lab->brought = json_incref(worker);
    return lab;
}

static void append_words(GString *command, const json_t *words) {
    for (size_t i = 0; i < json_array_size(words); i++)
        if (json_is_string(json_array_get(words, i)))
            text_append_shell_word(command, json_string_value(json_array_get(words, i)));
}

char *brought_command(const Lab *lab, const char *verb, const char *token) {
    g_assert(lab->brought);
    GString *command = g_string_new("streamlab probe");
    append_words(command, json_object_get(lab->brought, "typed"));
    if (token) g_string_append_printf(command, " --replay %s", token);
    if (!strcmp(verb, "view") || !strcmp(verb, "trace"))
        g_string_append_printf(command, " --%s", verb);
    const json_t *arguments = json_object_get(lab->brought, "arguments");
    if (json_array_size(arguments)) append_words(g_string_append(command, " --"), arguments);
    return g_string_free(command, FALSE);
}
