/* Just enough of a lexer to know a comment from a string. */
#include "grade/likeness.h"

#include <glib.h>
#include <string.h>

/* Past the end of Lua's [[...]] or [==[...]==], or NULL if none opens here. */
static const char *skip_long_bracket(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[1 + level] != '[') return NULL;
    for (at += level + 2; (at = strchrnul(at, ']')), *at; at++)
        if (strspn(at + 1, "=") == level && at[1 + level] == ']') return at + level + 2;
    return at;
}

static const char *skip_string(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n') at += *at == '\\' && at[1] ? 2 : 1;
    return *at == quote ? at + 1 : at;
}

/* Past the end of the comment that opens here, or NULL. */
static const char *skip_comment(const char *at, bool lua, bool starts_word) {
    bool opens = lua ? at[0] == '-' && at[1] == '-'
                     : starts_word && (at[0] == '#' || (at[0] == '/' && at[1] == '/'));
    if (!opens) return NULL;
    const char *end = lua ? skip_long_bracket(at + 2) : NULL;
    return end ? end : strchrnul(at, '\n');
}

static char *without_comments(const char *text, bool lua, bool keep_strings) {
    GString *kept = g_string_new(NULL);
    for (const char *at = text, *end; *at; at = end) {
        end = skip_comment(at, lua, at == text || g_ascii_isspace(at[-1]));
        if (end) continue;
        if (*at == '"' || *at == '\'')
            end = skip_string(at);
        else if (lua)
            end = skip_long_bracket(at);
        if (end && !keep_strings) continue;
        if (!end) end = at + 1;
        if (!g_ascii_isspace(*at)) g_string_append_len(kept, at, end - at);
    }
    return g_string_free(kept, FALSE);
}

char *likeness_essence(const char *text, bool lua) {
    return without_comments(text, lua, true);
}

bool likeness_has_stray_character(const char *text, bool lua) {
    g_autofree char *code = without_comments(text, lua, false);
    for (const char *at = code; *at; at++)
        if (!g_ascii_isgraph(*at) || *at == '`') return true;
    return false;
}
