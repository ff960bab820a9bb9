/* Finding the way around a roster. Its headings may be in any language, so its rows and columns are
 * known by what they hold. */
#include "grade/roster.h"

#include "base/source.h"
#include "grade/roster_columns.h"

#define DIGITS "0123456789"
#define SEPARATORS ",;\t"

void roster_options_clear(RosterOptions *options) {
    g_free(options->name);
    g_free(options->teams_name);
    g_bytes_unref(options->bytes);
    g_bytes_unref(options->teams);
    g_strfreev(options->columns);
    g_free(options->encoding);
    g_free(options->out_of);
}

bool roster_number(const char *text, double *value) {
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    *value = g_ascii_strtod(pointed, &end);
    return g_ascii_isdigit(*text) && !*end && *value < 1e12;
}

char *roster_id(const Roster *roster, size_t row) {
    const char *cell = sheet_text(roster->sheet, row, roster->id_column);
    if (roster->kind == ROSTER_MOODLE_WORKSHEET) return g_strdup(cell + strcspn(cell, DIGITS));
    /* A spreadsheet may have made it "1001.0", or "1.2E+07", which has lost its digits. */
    size_t digits = strspn(cell, DIGITS);
    bool whole = digits && (!cell[digits] || (strchr(".,", cell[digits]) &&
                                              !cell[digits + 1 + strspn(cell + digits + 1, "0")]));
    return whole ? g_strndup(cell, digits) : g_strdup(cell);
}

char *roster_name(const Roster *roster, size_t row) {
    const char *first = sheet_text(roster->sheet, row, roster->name_column);
    if (!roster->name_in_two) return g_strdup(first);
    return g_strconcat(first, roster->kind == ROSTER_CANVAS ? ", " : " ",
                       sheet_text(roster->sheet, row, roster->name_column + 1), NULL);
}

static size_t count_filled(const Sheet *sheet, size_t row) {
    size_t count = 0;
    for (size_t column = 0; column < sheet_width(sheet, row); column++)
        count += *sheet_text(sheet, row, column) != '\0';
    return count;
}

static size_t first_filled(const Sheet *sheet, size_t row) {
    size_t column = 0;
    while (column < sheet_width(sheet, row) && !*sheet_text(sheet, row, column)) column++;
    return column;
}

/* Canvas's "Points Possible", in any language: no student's row, and yet with numbers. */
static bool holds_points(const Sheet *sheet, size_t row) {
    double points;
    for (size_t column = 0; column < sheet_width(sheet, row); column++)
        if (roster_number(sheet_text(sheet, row, column), &points)) return true;
    return sheet_find(sheet, row, "Points Possible") != SHEET_NONE;
}

/* A class list may be headed "Student,ID" too, but its numbers are not Canvas's. */
static bool is_canvas_header(const Sheet *sheet, size_t row) {
    size_t id = sheet_find(sheet, row, "ID");
    if (id == SHEET_NONE) return false;
    for (size_t column = 0; column < sheet_width(sheet, row); column++) {
        const char *heading = sheet_text(sheet, row, column);
        if (g_str_has_prefix(heading, "SIS ") ||
            (id > first_filled(sheet, row) && heading_has_canvas_number(heading)))
            return true;
    }
    if (MIN(sheet_find(sheet, row, "Student"), sheet_find(sheet, row, "LastName")) > id)
        return false;
    return sheet_find(sheet, row, "Section") != SHEET_NONE ||
           (row + 1 < sheet->rows->len && !*sheet_text(sheet, row + 1, id) &&
            holds_points(sheet, row + 1));
}

static bool read_canvas(Roster *roster) {
    const Sheet *sheet = roster->sheet;
    size_t header = 0;
    while (header < sheet->rows->len && !is_canvas_header(sheet, header)) header++;
    if (header == sheet->rows->len) return false;
    roster->kind = ROSTER_CANVAS;
    roster->header = header;
    roster->id_column = sheet_find(sheet, header, "ID");
    roster->name_column =
        MIN(sheet_find(sheet, header, "Student"), sheet_find(sheet, header, "LastName"));
    if (roster->name_column == SHEET_NONE)
        roster->name_column =
            first_filled(sheet, header) + (first_filled(sheet, header) == roster->id_column);
    roster->name_in_two = sheet_find(sheet, header, "FirstName") == roster->name_column + 1;
    roster->identity_end = roster->id_column + 1;
    for (size_t column = roster->identity_end; column < sheet_width(sheet, header); column++)
        if (g_ascii_strncasecmp(roster_heading(roster, column), "SIS ", 4) == 0)
            roster->identity_end = column + 1;
    for (size_t row = header + 1; row < sheet->rows->len; row++)
        if (g_ascii_isdigit(*sheet_text(sheet, row, roster->id_column)))
            g_array_append_val(roster->people, row);
        else if (!roster->people->len && holds_points(sheet, row))
            roster->points_row = row;
    return true;
}

/* "Participant 31", "Teilnehmer/in31", "参与者31"; but not a student number such as "CS2023001". */
static bool is_participant(const char *cell) {
    enum { SHORTEST_WORD_BYTES = 6 };
    const char *number = cell + strcspn(cell, DIGITS);
    return number - cell >= SHORTEST_WORD_BYTES && !g_ascii_islower(*cell) && *number &&
           !number[strspn(number, DIGITS)];
}

static bool read_worksheet(Roster *roster) {
    enum { FEWEST_HEADINGS = 3, IDENTITY_COLUMNS = 4 }; /* identifier, name, number, address */
    const Sheet *sheet = roster->sheet;
    for (size_t row = 0; row < sheet->rows->len; row++) {
        size_t filled = count_filled(sheet, row);
        if (roster->header != SHEET_NONE && filled > 1 &&
            is_participant(sheet_text(sheet, row, roster->id_column)))
            g_array_append_val(roster->people, row);
        else if (!roster->people->len && filled >= FEWEST_HEADINGS)
            roster->header = row, roster->id_column = first_filled(sheet, row);
    }
    roster->kind = ROSTER_MOODLE_WORKSHEET;
    roster->name_column = roster->id_column + 1;
    roster->identity_end = roster->id_column + IDENTITY_COLUMNS;
    return roster->people->len > 0;
}

/* Its last column is the time of the export, in seconds; or else a heading says so in English. */
static bool is_gradebook_header(const Sheet *sheet, size_t row) {
    enum { TIME_DIGITS = 10, NAME_COLUMNS = 2 };
    size_t width = sheet_width(sheet, row);
    const char *last = row + 1 < sheet->rows->len ? sheet_text(sheet, row + 1, width - 1) : "";
    bool timed = strspn(last, DIGITS) == TIME_DIGITS && !last[TIME_DIGITS];
    for (size_t column = NAME_COLUMNS; column < width; column++) {
        const char *heading = sheet_text(sheet, row, column);
        if (g_str_has_suffix(heading, "(Real)") || g_str_has_suffix(heading, "(Percentage)") ||
            g_str_has_suffix(heading, "(Letter)") ||
            (timed && strchr(heading, ':') && g_str_has_suffix(heading, ")")))
            return true;
    }
    return false;
}

static bool read_gradebook(Roster *roster) {
    const Sheet *sheet = roster->sheet;
    size_t header = 0;
    while (header < sheet->rows->len && !is_gradebook_header(sheet, header)) header++;
    if (header == sheet->rows->len) return false;
    roster->kind = ROSTER_MOODLE_GRADEBOOK;
    roster->header = header;
    roster->name_column = first_filled(sheet, header);
    roster->name_in_two = true;
    roster->id_column = roster->identity_end = roster->name_column + 2;
    while (roster->identity_end < sheet_width(sheet, header) &&
           !g_str_has_suffix(roster_heading(roster, roster->identity_end), ")"))
        roster->identity_end++;
    for (size_t row = header + 1; row < sheet->rows->len; row++)
        if (count_filled(sheet, row) > 1) g_array_append_val(roster->people, row);
    return true;
}

/* A student number or an address: "2023010101", "s1001", "ann@example.edu". */
static bool looks_like_id(const char *cell) {
    for (const char *at = cell; *at; at++)
        if (!g_ascii_isalnum(*at) && !strchr("@._+-/", *at)) return false;
    return strpbrk(cell, DIGITS "@") != NULL;
}

/* Of the columns with the most ids, the one with the longest numbers: not the one that counts rows.
 */
static size_t find_id_column(const Sheet *sheet, size_t width) {
    size_t best = SHEET_NONE, best_count = 0, best_length = 0;
    for (size_t column = 0; column < width; column++) {
        size_t count = 0, length = 0;
        for (size_t row = 0; row < sheet->rows->len; row++) {
            const char *cell = sheet_text(sheet, row, column);
            if (!looks_like_id(cell) || count_filled(sheet, row) < 2) continue;
            count++;
            length += strchr(cell, '@') ? 0 : strlen(cell);
        }
        if (count && (best == SHEET_NONE || length > best_length ||
                      (length == best_length && count > best_count)))
            best = column, best_count = count, best_length = length;
    }
    return best;
}

/* The column with the most different texts: not the class, nor the sex. */
static size_t find_name_column(const Roster *roster, size_t width) {
    size_t best = SHEET_NONE, most = 0;
    for (size_t column = 0; column < width; column++) {
        g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
        size_t count = 0;
        for (guint i = 0; i < roster->people->len; i++) {
            const char *cell = sheet_text(roster->sheet, roster_person_row(roster, i), column);
            if (*cell && !looks_like_id(cell))
                count += g_hash_table_add(texts, (char *)cell) || !sheet_is_readable(cell);
        }
        if (4 * count > 5 * most) best = column, most = count;
    }
    return best;
}

static bool heading_has(const Roster *roster, size_t column, const char *word) {
    g_autofree char *lower = g_ascii_strdown(roster_heading(roster, column), -1);
    return strstr(lower, word) != NULL;
}

static bool read_list(Roster *roster) {
    enum { TITLE_ROWS = 10, MOST_COLUMNS = 100 };
    const Sheet *sheet = roster->sheet;
    size_t width = 0, last = 0;
    for (size_t row = 0; row < sheet->rows->len; row++) width = MAX(width, sheet_width(sheet, row));
    roster->kind = ROSTER_LIST;
    roster->identity_end = width;
    roster->id_column = find_id_column(sheet, MIN(width, MOST_COLUMNS));
    if (roster->id_column == SHEET_NONE) return false;
    for (size_t row = 0; row < sheet->rows->len; row++)
        if (looks_like_id(sheet_text(sheet, row, roster->id_column))) last = row;
    for (size_t row = 0; row <= last; row++) {
        const char *id = sheet_text(sheet, row, roster->id_column);
        if (count_filled(sheet, row) < 2) continue;
        if (looks_like_id(id)) {
            g_array_append_val(roster->people, row);
        } else if (*id && row < TITLE_ROWS &&
                   (!roster->people->len ||
                    (roster->people->len == 1 && roster->header == SHEET_NONE))) {
            roster->header = row; /* what came before was a title */
            g_array_set_size(roster->people, 0);
        }
    }
    size_t name = roster->name_column = find_name_column(roster, MIN(width, MOST_COLUMNS));
    if (name == SHEET_NONE) return false;
    if (name > 0 && heading_has(roster, name - 1, "first")) name = --roster->name_column;
    roster->name_in_two =
        (heading_has(roster, name, "first") || heading_has(roster, name + 1, "first")) &&
        heading_has(roster, name + 1, "name");
    return true;
}

static bool try_layout(Roster *roster, bool (*read)(Roster *), char separator) {
    sheet_free(roster->sheet);
    roster->sheet = sheet_parse(str_of_bytes(roster->bytes), separator, roster->options->encoding);
    roster->header = roster->points_row = SHEET_NONE;
    roster->feedback_column = roster->changeable_column = SHEET_NONE;
    roster->name_in_two = false;
    g_array_set_size(roster->people, 0);
    return read(roster);
}

static bool read_layout(Roster *roster) {
    bool (*const exports[])(Roster *) = {read_canvas, read_gradebook, read_worksheet};
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++)
        for (const char *separator = SEPARATORS; *separator; separator++)
            if (try_layout(roster, exports[i], *separator)) return true;
    char best = '\0';
    guint most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++)
        if (try_layout(roster, read_list, *separator) && roster->people->len > most)
            best = *separator, most = roster->people->len;
    return best && try_layout(roster, read_list, best);
}

/* Moodle's columns are known by their order, which a spreadsheet may have changed. */
static bool has_moved_columns(const Roster *roster) {
    size_t maximum = sheet_find(roster->sheet, roster->header, "Maximum grade");
    if (roster->kind == ROSTER_MOODLE_GRADEBOOK)
        return g_str_has_suffix(roster_heading(roster, roster->name_column), ")") ||
               g_str_has_suffix(roster_heading(roster, roster->name_column + 1), ")");
    size_t grade = sheet_find(roster->sheet, roster->header, "Grade");
    return maximum != SHEET_NONE && grade != SHEET_NONE && maximum != grade + 1;
}

GBytes *roster_bytes(const char *name, GBytes *file, GError **error) {
    Str bytes = str_of_bytes(file);
    const char *utf16 = source_utf16_order(bytes);
    if (!utf16 && !memchr(bytes.data, '\0', bytes.length)) return g_bytes_ref(file);
    size_t length;
    char *text =
        utf16 ? g_convert(bytes.data, (gssize)bytes.length, "UTF-8", utf16, NULL, &length, NULL)
              : NULL;
    if (text) return g_bytes_new_take(text, length);
    fail_with(error, STATUS_USAGE,
              "{file}: this is not plain text. If it is a spreadsheet, or UTF-16 without its mark, "
              "save it as CSV in UTF-8.",
              PLACE(file, name));
    return NULL;
}

void roster_append(GString *out, const Roster *roster) {
    g_autoptr(GString) filled = g_string_new(NULL);
    sheet_append(filled, roster->sheet);
    const char *utf16 = source_utf16_order(str_of_bytes(roster->options->bytes));
    size_t length = filled->len;
    g_autofree char *wide =
        utf16 ? g_convert(filled->str, (gssize)filled->len, utf16, "UTF-8", NULL, &length, NULL)
              : NULL;
    g_string_append_len(out, wide ? wide : filled->str, (gssize)length);
}

Roster *roster_read(const RosterOptions *options, const Gradebook *book, GError **error) {
    g_autoptr(Roster) roster = g_new(Roster, 1);
    *roster = (Roster){.options = options,
                       .bytes = roster_bytes(options->name, options->bytes, error),
                       .people = g_array_new(FALSE, FALSE, sizeof(size_t)),
                       .columns = g_array_new(FALSE, FALSE, sizeof(Column))};
    if (!roster->bytes) return NULL;
    if (!read_layout(roster))
        fail_with(error, STATUS_USAGE,
                  "{file}: no student was found in it. Give a CSV file: Canvas's or Moodle's "
                  "gradebook, a Moodle grading worksheet, or a list with a number and a name in "
                  "each row.",
                  PLACE(file, options->name));
    else if (roster->sheet->bad_line)
        fail_with(error, STATUS_USAGE,
                  "{file}:{line}: a quote here is out of place or never closed. Export the file "
                  "again.",
                  PLACE(file, options->name), PLACE(line, roster->sheet->bad_line));
    else if (has_moved_columns(roster))
        fail_with(error, STATUS_USAGE,
                  "{file}: its columns are not in the order that Moodle gives them. Export the "
                  "file again.",
                  PLACE(file, options->name));
    else if (roster_find_columns(roster, book, error))
        return g_steal_pointer(&roster);
    return NULL;
}

void roster_free(Roster *roster) {
    if (!roster) return;
    sheet_free(roster->sheet);
    g_bytes_unref(roster->bytes);
    g_array_unref(roster->people);
    g_array_unref(roster->columns);
    g_free(roster);
}
