#include "lab/syntax.h"

#include "base/file.h"

Syntax syntax_of(const char *name) {
    if (file_has_suffix(name, ".lua")) return SYNTAX_LUA;
    return file_has_suffix(name, ".py") ? SYNTAX_PYTHON : SYNTAX_LINES;
}

/* Past the end of Lua's [[...]] or [==[...]==], or NULL if none opens here. */
static const char *skip_long_bracket(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[1 + level] != '[') return NULL;
    for (at += level + 2; (at = strchrnul(at, ']')), *at; at++)
        if (strspn(at + 1, "=") == level && at[1 + level] == ']') return at + level + 2;
    return at;
}

/* Past the end of the string that opens here, or NULL. */
static const char *skip_string(const char *at, Syntax syntax) {
    if (*at != '"' && *at != '\'') return syntax == SYNTAX_LUA ? skip_long_bracket(at) : NULL;
    const char *opening = at;
    bool is_long = syntax == SYNTAX_PYTHON && at[1] == *at && at[2] == *at;
    size_t quotes = is_long ? 3 : 1;
    for (at += quotes; *at && (is_long || *at != '\n'); at += *at == '\\' && at[1] ? 2 : 1)
        if (strncmp(at, opening, quotes) == 0) return at + quotes;
    return at;
}

/* Past the end of the comment that opens here, or NULL. */
static const char *skip_comment(const char *at, Syntax syntax, bool starts_word) {
    bool opens = syntax == SYNTAX_LUA      ? !strncmp(at, "--", 2)
                 : syntax == SYNTAX_PYTHON ? *at == '#'
                                           : starts_word && (*at == '#' || !strncmp(at, "//", 2));
    if (!opens) return NULL;
    const char *end = syntax == SYNTAX_LUA ? skip_long_bracket(at + 2) : NULL;
    return end ? end : strchrnul(at, '\n');
}

Piece syntax_piece(const char *text, const char *at, Syntax syntax) {
    const char *end = skip_comment(at, syntax, at == text || g_ascii_isspace(at[-1]));
    if (end) return (Piece){PIECE_COMMENT, end};
    end = skip_string(at, syntax);
    return end ? (Piece){PIECE_STRING, end} : (Piece){PIECE_BYTE, at + 1};
}

static void remark_clear(void *data) {
    Remark *remark = data;
    g_free(remark->words);
    g_free(remark->line_break);
}

static Remark remark_at(const char *text, const char *at, const char *marker) {
    const char *margin = at;
    while (margin > text && margin[-1] == ' ') margin--;
    bool follows_code = margin > text && margin[-1] != '\n';
    Remark remark = {at + strlen(marker), strchrnul(at, '\n'),
                     .line_break = g_strdup_printf("\n%*s%s", (int)(at - margin), "", marker)};
    while (!follows_code && !strncmp(remark.end, remark.line_break, strlen(remark.line_break)))
        remark.end = strchrnul(remark.end + 1, '\n');
    GString *words = g_string_new_len(remark.start, remark.end - remark.start);
    g_string_replace(words, remark.line_break, "\n", 0);
    remark.words = g_string_free(words, FALSE);
    return remark;
}

GArray *syntax_remarks(const char *text, Syntax syntax) {
    const char *marker = syntax == SYNTAX_LUA ? "-- " : "# ";
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    g_array_set_clear_func(remarks, remark_clear);
    for (const char *at = text; *at;) {
        Piece piece = syntax_piece(text, at, syntax);
        if (piece.kind == PIECE_COMMENT && !strncmp(at, marker, strlen(marker))) {
            Remark remark = remark_at(text, at, marker);
            g_array_append_val(remarks, remark);
            piece.end = remark.end;
        }
        at = piece.end;
    }
    return remarks;
}
