#include "lab/likeness.h"

enum { MOST_BLOCKS = 100 }; /* Python's own limit */

/* The indents of the Python blocks that are open. */
typedef struct {
    size_t indents[MOST_BLOCKS], depth;
} Blocks;

/* How many blocks a statement with this indent is in. */
static size_t depth_at(Blocks *blocks, size_t indent) {
    while (blocks->depth && blocks->indents[blocks->depth] > indent) blocks->depth--;
    if (indent > blocks->indents[blocks->depth] && blocks->depth + 1 < MOST_BLOCKS)
        blocks->indents[++blocks->depth] = indent;
    return blocks->depth;
}

static bool is_in_word(char byte) {
    return g_ascii_isalnum(byte) || byte == '_';
}

char *likeness_essence(const char *text, Syntax syntax) {
    GString *kept = g_string_new(NULL);
    Blocks blocks = {0};
    int brackets = 0; /* inside them, a Python statement goes on to the next line */
    bool starts_line = false;
    const char *line = text;
    const char *last_end = text; /* of the last piece kept */
    Piece piece;
    for (const char *at = text; *at; at = piece.end) {
        piece = syntax_piece(text, at, syntax);
        if (*at == '\n' && syntax != SYNTAX_LUA && brackets <= 0) {
            starts_line = true;
            line = piece.end;
        }
        if (piece.kind == PIECE_COMMENT || g_ascii_isspace(*at)) continue;
        if (kept->len && starts_line) {
            size_t depth = syntax == SYNTAX_PYTHON ? depth_at(&blocks, (size_t)(at - line)) : 0;
            g_string_append_printf(kept, "\n%*s", (int)depth, "");
        } else if (kept->len && at > last_end &&
                   (syntax == SYNTAX_LINES || (is_in_word(last_end[-1]) && is_in_word(*at)))) {
            g_string_append_c(kept, ' ');
        }
        if (syntax == SYNTAX_PYTHON) brackets += !!strchr("([{", *at) - !!strchr(")]}", *at);
        g_string_append_len(kept, at, piece.end - at);
        last_end = piece.end;
        starts_line = false;
    }
    return g_string_free(kept, FALSE);
}

bool likeness_has_stray_character(const char *text, Syntax syntax) {
    Piece piece;
    for (const char *at = text; *at; at = piece.end) {
        piece = syntax_piece(text, at, syntax);
        bool is_typed = g_ascii_isspace(*at) || (g_ascii_isgraph(*at) && *at != '`');
        if (piece.kind == PIECE_BYTE && !is_typed) return true;
    }
    return false;
}
