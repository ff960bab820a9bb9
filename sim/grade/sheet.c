/* libcsv reports cells but not where they are, so it is fed one byte at a time: a cell ends at the
 * byte that makes libcsv report it. */
#include "grade/sheet.h"

#include <csv.h>

#include "report/grade_files.h"

typedef struct {
    size_t start, end;
    GString *text;
} Edit;

typedef struct {
    Sheet *sheet;
    GArray *row;
    size_t cell_start, at;
} CsvParser;

static void cell_clear(gpointer cell) {
    g_free(((Cell *)cell)->text);
}

static void edit_clear(gpointer edit) {
    g_string_free(((Edit *)edit)->text, TRUE);
}

#define UTF8 "UTF-8"
#define UNKNOWN_CHARACTER "\xef\xbf\xbd"

static char *cell_text(Str bytes, const char *encoding) {
    g_autofree char *known =
        encoding ? g_convert(bytes.data, (gssize)bytes.length, UTF8, encoding, NULL, NULL, NULL)
                 : NULL;
    g_autoptr(GString) ascii = g_string_new(NULL);
    for (size_t i = 0; !known && i < bytes.length; i++)
        if (bytes.data[i] & 0x80)
            g_string_append(ascii, UNKNOWN_CHARACTER);
        else
            g_string_append_c(ascii, bytes.data[i]);
    return g_strstrip(g_utf8_normalize(known ? known : ascii->str, -1, G_NORMALIZE_NFKC));
}

bool sheet_is_readable(const char *text) {
    return !strstr(text, UNKNOWN_CHARACTER);
}

static void end_cell(void *text, size_t length, void *context) {
    CsvParser *reader = context;
    if (!reader->row) {
        reader->row = g_array_new(FALSE, FALSE, sizeof(Cell));
        g_array_set_clear_func(reader->row, cell_clear);
        g_ptr_array_add(reader->sheet->rows, reader->row);
    }
    Cell cell = {cell_text((Str){text ? text : "", length}, reader->sheet->encoding),
                 reader->cell_start, reader->at};
    g_array_append_val(reader->row, cell);
    reader->cell_start = reader->at + 1;
}

static void end_row(G_GNUC_UNUSED int terminator, void *context) {
    CsvParser *reader = context;
    reader->row = NULL;
    reader->cell_start = reader->at + 1;
}

Sheet *sheet_parse(Str bytes, char separator, const char *encoding) {
    Sheet *sheet = g_new(Sheet, 1);
    *sheet =
        (Sheet){.bytes = bytes,
                .separator = separator,
                .encoding = g_utf8_validate_len(bytes.data, bytes.length, NULL) ? UTF8 : encoding,
                .rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                .edits = g_array_new(FALSE, FALSE, sizeof(Edit))};
    g_array_set_clear_func(sheet->edits, edit_clear);

    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    size_t first = bytes.length >= 3 && memcmp(bytes.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    CsvParser reader = {.sheet = sheet, .cell_start = first};
    reader.at = first;
    while (reader.at < bytes.length &&
           csv_parse(&parser, bytes.data + reader.at, 1, end_cell, end_row, &reader) == 1)
        reader.at++;
    if (reader.at < bytes.length || csv_fini(&parser, end_cell, end_row, &reader) != 0) {
        sheet->bad_line = 1;
        for (size_t i = 0; i < reader.cell_start; i++) sheet->bad_line += bytes.data[i] == '\n';
    }
    csv_free(&parser);
    return sheet;
}

void sheet_free(Sheet *sheet) {
    if (!sheet) return;
    g_ptr_array_unref(sheet->rows);
    g_array_unref(sheet->edits);
    g_free(sheet);
}

size_t sheet_width(const Sheet *sheet, size_t row) {
    return row == SHEET_NONE ? 0 : ((GArray *)sheet->rows->pdata[row])->len;
}

const char *sheet_text(const Sheet *sheet, size_t row, size_t column) {
    if (row == SHEET_NONE) return "";
    GArray *cells = sheet->rows->pdata[row];
    return column < cells->len ? g_array_index(cells, Cell, column).text : "";
}

size_t sheet_find(const Sheet *sheet, size_t row, const char *text) {
    for (size_t column = 0; column < sheet_width(sheet, row); column++)
        if (g_ascii_strcasecmp(sheet_text(sheet, row, column), text) == 0) return column;
    return SHEET_NONE;
}

void sheet_set(Sheet *sheet, size_t row, size_t column, const char *text) {
    GArray *cells = sheet->rows->pdata[row];
    Edit edit = {.text = g_string_new(NULL)};
    while (cells->len <= column) {
        size_t end = g_array_index(cells, Cell, cells->len - 1).end;
        g_array_append_val(cells, ((Cell){g_strdup(""), end, end}));
        g_string_append_c(edit.text, sheet->separator);
    }
    edit.start = g_array_index(cells, Cell, column).start;
    edit.end = g_array_index(cells, Cell, column).end;
    g_autofree char *encoded = g_convert_with_fallback(
        text, -1, sheet->encoding ? sheet->encoding : "ASCII", UTF8, "?", NULL, NULL, NULL);
    csv_append_text(edit.text, encoded ? encoded : text);
    g_array_append_val(sheet->edits, edit);
}

void sheet_append(GString *out, const Sheet *sheet) {
    size_t copied = 0;
    for (guint i = 0; i < sheet->edits->len; i++) {
        const Edit *edit = &g_array_index(sheet->edits, Edit, i);
        g_assert(edit->start >= copied);
        g_string_append_len(out, sheet->bytes.data + copied, (gssize)(edit->start - copied));
        g_string_append(out, edit->text->str);
        copied = edit->end;
    }
    g_string_append_len(out, sheet->bytes.data + copied, (gssize)(sheet->bytes.length - copied));
}
