/* A CSV file that remembers where each cell stands, so that cells can be changed and every other
 * byte left as it was. */
#pragma once

#include "base/str.h"

#define SHEET_NONE SIZE_MAX

typedef struct {
    /* Unquoted, trimmed, and with plain forms for wide digits and odd spaces. In a file whose
     * encoding is not known, U+FFFD stands for each byte that is not ASCII. */
    char *text;
    size_t start, end; /* in the file, quotes included */
} Cell;

typedef struct {
    Str bytes; /* the caller's */
    char separator;
    const char *encoding; /* the caller's; NULL if it is not known */
    GPtrArray *rows;      /* of GArray of Cell; an empty line is no row */
    GArray *edits;
    int bad_line; /* of the first cell whose quotes do not pair, or 0; the rows end there */
} Sheet;

/* `encoding` is for bytes that are not UTF-8, and may be NULL. It must write separators, quotes and
 * line ends as ASCII does. */
Sheet *sheet_parse(Str bytes, char separator, const char *encoding);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

size_t sheet_width(const Sheet *sheet, size_t row);
/* "" past the end of the row, and in the row SHEET_NONE. */
const char *sheet_text(const Sheet *sheet, size_t row, size_t column);

/* Whether it is all there: no byte of it was in an unknown encoding. */
bool sheet_is_readable(const char *text);
/* The first column whose cell in this row is `text` in any case, or SHEET_NONE. */
size_t sheet_find(const Sheet *sheet, size_t row, const char *text);

/* Lengthens the row if need be. Rows are to be set from the top, their cells from the left. */
void sheet_set(Sheet *sheet, size_t row, size_t column, const char *text);
/* The file, with the cells that were set. */
void sheet_append(GString *out, const Sheet *sheet);
