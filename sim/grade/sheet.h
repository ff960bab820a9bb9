/* A CSV file that remembers where each cell stands, so that cells can be changed and every other
 * byte left as it was. */
#pragma once

#include "base/str.h"

typedef struct {
    char *text;        /* unquoted, trimmed, and with plain forms for wide digits and odd spaces */
    size_t start, end; /* in the file, quotes included */
} Cell;

typedef struct {
    Str bytes; /* the caller's */
    char separator;
    GPtrArray *rows; /* of GArray of Cell; an empty line is no row */
    GArray *edits;
    int bad_line; /* of the first cell whose quotes do not pair, or 0; the rows end there */
} Sheet;

/* The bytes are UTF-8. */
Sheet *sheet_parse(Str bytes, char separator);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

size_t sheet_width(const Sheet *sheet, size_t row);
/* "" past the end of the row. */
const char *sheet_text(const Sheet *sheet, size_t row, size_t column);

/* Lengthens the row if need be. Rows are to be set from the top, their cells from the left. */
void sheet_set(Sheet *sheet, size_t row, size_t column, const char *text);
/* The file, with the cells that were set. */
void sheet_append(GString *out, const Sheet *sheet);
