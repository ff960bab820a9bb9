/* Just enough of a lexer to know an answer's comments from its strings and the rest of its code. */
#pragma once

#include "base/str.h"

typedef enum {
    SYNTAX_LUA,
    SYNTAX_PYTHON,
    SYNTAX_LINES, /* a transcript, a worksheet or a list of faults */
} Syntax;

/* That of a file with this name. */
Syntax syntax_of(const char *name);

/* A whole comment, a whole string, or else one byte. */
typedef struct {
    enum { PIECE_COMMENT, PIECE_STRING, PIECE_BYTE } kind;
    const char *end;
} Piece;

/* The piece that begins at `at`, which is before the end of `text`. */
Piece syntax_piece(const char *text, const char *at, Syntax syntax);

/* A comment that is written for a reader: a run of lines that each begin with "-- " or "# " at the
 * same indent, or one such after code. */
typedef struct {
    const char *start, *end; /* of its words, in the text */
    char *words;             /* with a bare \n between their lines */
    char *line_break;        /* what stands between those lines in the text: "\n  -- " */
} Remark;

/* Of Remark, in order. scripts/translate/extract.py finds the same ones. */
GArray *syntax_remarks(const char *text, Syntax syntax);
