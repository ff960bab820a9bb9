/* Finding the way around an exported roster. Moodle's headings are in the site's language, so its
 * columns are known by what they hold. */
#include "grade/roster.h"

#include "base/limits.h"
#include "base/source.h"

#define DIGITS "0123456789"

bool roster_number(const char *text, double *value) {
    g_autofree char *pointed = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    *value = g_ascii_strtod(pointed, &end);
    return g_ascii_isdigit(*text) && !*end;
}

static size_t find_cell(const Sheet *sheet, size_t row, const char *text) {
    for (size_t column = 0; column < sheet_width(sheet, row); column++)
        if (g_ascii_strcasecmp(sheet_text(sheet, row, column), text) == 0) return column;
    return ROSTER_NONE;
}

static size_t count_filled(const Sheet *sheet, size_t row, size_t *first) {
    size_t count = 0;
    for (size_t column = sheet_width(sheet, row); column-- > 0;)
        if (*sheet_text(sheet, row, column)) count++, *first = column;
    return count;
}

static const char *heading(const Roster *roster, size_t column) {
    return sheet_text(roster->sheet, roster->header, column);
}

Str roster_id(const Roster *roster, size_t row) {
    const char *cell = sheet_text(roster->sheet, row, roster->id_column);
    if (roster->platform == PLATFORM_MOODLE) cell += strcspn(cell, DIGITS);
    return (Str){cell, strspn(cell, DIGITS)};
}

const char *roster_maximum(const Roster *roster, size_t row, size_t column) {
    if (roster->platform == PLATFORM_MOODLE) return sheet_text(roster->sheet, row, column + 1);
    if (roster->points_row == ROSTER_NONE) return "";
    return sheet_text(roster->sheet, roster->points_row, column);
}

/* Canvas's "Points Possible", in any language: no student's row, and yet with numbers. */
static bool holds_points(const Sheet *sheet, size_t row) {
    double points;
    for (size_t column = 0; column < sheet_width(sheet, row); column++)
        if (roster_number(sheet_text(sheet, row, column), &points)) return true;
    return find_cell(sheet, row, "Points Possible") != ROSTER_NONE;
}

static bool read_canvas(Roster *roster) {
    const Sheet *sheet = roster->sheet;
    for (roster->header = 0;; roster->header++) {
        if (roster->header == sheet->rows->len) return false;
        roster->id_column = find_cell(sheet, roster->header, "ID");
        roster->name_column = MIN(find_cell(sheet, roster->header, "Student"),
                                  find_cell(sheet, roster->header, "LastName"));
        if (roster->id_column != ROSTER_NONE && roster->name_column != ROSTER_NONE) break;
    }
    roster->platform = PLATFORM_CANVAS;
    roster->identity_end = MAX(roster->id_column, roster->name_column) + 1;
    for (size_t column = roster->identity_end; column < sheet_width(sheet, roster->header);
         column++)
        if (g_ascii_strncasecmp(heading(roster, column), "SIS ", 4) == 0)
            roster->identity_end = column + 1;
    for (size_t row = roster->header + 1; row < sheet->rows->len; row++)
        if (roster_id(roster, row).length)
            g_array_append_val(roster->people, row);
        else if (!roster->people->len && holds_points(sheet, row))
            roster->points_row = row;
    return true;
}

/* "Participant 31", "Teilnehmer/in31", "参与者31". */
static bool is_identifier(const char *cell) {
    const char *number = cell + strcspn(cell, DIGITS);
    return number > cell && *number && !number[strspn(number, DIGITS)];
}

static bool read_moodle(Roster *roster) {
    enum { FEWEST_HEADINGS = 3, IDENTITY_COLUMNS = 4 }; /* identifier, name, number, address */
    const Sheet *sheet = roster->sheet;
    roster->header = ROSTER_NONE;
    for (size_t row = 0, first = 0; row < sheet->rows->len; row++) {
        size_t filled = count_filled(sheet, row, &first);
        if (roster->header != ROSTER_NONE && filled > 1 &&
            is_identifier(sheet_text(sheet, row, roster->id_column)))
            g_array_append_val(roster->people, row);
        else if (!roster->people->len && filled >= FEWEST_HEADINGS)
            roster->header = row, roster->id_column = first;
    }
    roster->platform = PLATFORM_MOODLE;
    roster->name_column = roster->id_column + 1;
    roster->identity_end = roster->id_column + IDENTITY_COLUMNS;
    return roster->people->len > 0;
}

/* Moodle's grade, empty or a number, stands before its maximum, one number all the way down. */
static bool holds_grades(const Roster *roster, size_t column) {
    double grade, most, first_most = 0;
    for (guint i = 0; i < roster->people->len; i++) {
        size_t row = g_array_index(roster->people, size_t, i);
        const char *cell = sheet_text(roster->sheet, row, column);
        if (*cell && !roster_number(cell, &grade)) return false;
        if (!roster_number(roster_maximum(roster, row, column), &most)) return false;
        if (i == 0) first_most = most;
        if (most != first_most) return false;
    }
    return true;
}

static bool find_moodle_column(Roster *roster, const char *path, GError **error) {
    Column column = {find_cell(roster->sheet, roster->header, "Grade"), ROSTER_NONE, false};
    for (size_t index = sheet_width(roster->sheet, roster->header);
         column.index == ROSTER_NONE && index-- > roster->name_column;)
        if (holds_grades(roster, index)) column.index = index;
    if (column.index != ROSTER_NONE) {
        g_array_append_val(roster->columns, column);
        return true;
    }
    return status_fail(error, STATUS_USAGE,
                       "%s: no column of grades stands before a maximum grade, as in a Moodle "
                       "worksheet. Name the column to fill in with --column HEADING.",
                       path);
}

/* Canvas ends an assignment's heading with its number: "Lab 13 (4711)". */
static char *assignment_name(const char *heading) {
    const char *bracket = strrchr(heading, '(');
    bool numbered = bracket && strcmp(bracket + 1 + strspn(bracket + 1, DIGITS), ")") == 0;
    return g_strchomp(g_strndup(heading, numbered ? (size_t)(bracket - heading) : strlen(heading)));
}

static bool find_named_column(Roster *roster, const char *path, const char *given, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(given, -1);
    g_autofree char *name = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    for (size_t index = 0; index < sheet_width(roster->sheet, roster->header); index++) {
        g_autofree char *assignment = assignment_name(heading(roster, index));
        if (!g_ascii_strcasecmp(heading(roster, index), name) ||
            !g_ascii_strcasecmp(assignment, name))
            g_array_append_val(roster->columns, ((Column){index, ROSTER_NONE, false}));
    }
    return roster->columns->len == 1 ||
           status_fail(error, STATUS_USAGE,
                       "%s: %s column is headed '%s'. Give --column a heading as the file has it.",
                       path, roster->columns->len ? "more than one" : "no", name);
}

/* Canvas's sums, such as "Lab 13 Current Score", are marked "(read only)". */
static Fit column_fit(const Roster *roster, size_t index, const char *lab_name) {
    g_autofree char *name = assignment_name(heading(roster, index));
    bool sum = *roster_maximum(roster, 0, index) == '(' ||
               g_regex_match_simple("(Current|Final) (Score|Points|Grade)$", name, 0, 0);
    return sum ? FIT_NONE : name_fit(name, lab_name, NULL);
}

static gint compare_columns(gconstpointer a, gconstpointer b) {
    return (int)((const Column *)a)->index - (int)((const Column *)b)->index;
}

static bool find_canvas_columns(Roster *roster, const char *path, const Wanted *labs,
                                size_t lab_count, GError **error) {
    size_t width = sheet_width(roster->sheet, roster->header), next_added = width;
    for (size_t lab = 0; lab < lab_count; lab++) {
        size_t found = ROSTER_NONE, rival = ROSTER_NONE;
        Fit best = FIT_NONE;
        for (size_t index = 0; index < width; index++) {
            Fit fit = column_fit(roster, index, labs[lab].lab_name);
            if (fit > best)
                best = fit, found = index, rival = ROSTER_NONE;
            else if (fit == best && fit != FIT_NONE)
                rival = index;
        }
        if (rival != ROSTER_NONE)
            return status_fail(error, STATUS_USAGE,
                               "%s: both '%s' and '%s' could be %s. Choose with --column HEADING.",
                               path, heading(roster, found), heading(roster, rival),
                               labs[lab].lab_name);
        Column column = {best == FIT_NONE ? next_added++ : found, lab, best == FIT_NONE};
        g_array_append_val(roster->columns, column);
    }
    g_array_sort(roster->columns, compare_columns);
    const Column *columns = &g_array_index(roster->columns, Column, 0);
    for (size_t i = 1; i < lab_count; i++)
        if (columns[i].index == columns[i - 1].index)
            return status_fail(error, STATUS_USAGE,
                               "%s: '%s' names more than one lab. To put the total there, give "
                               "its heading to --column.",
                               path, heading(roster, columns[i].index));
    return true;
}

/* A grade cannot be scaled to "n/a", and must not go into a column that is "(read only)". */
static bool maximums_are_numbers(const Roster *roster, const char *path, GError **error) {
    for (guint i = 0; i < roster->columns->len; i++) {
        size_t index = g_array_index(roster->columns, Column, i).index;
        bool stated = roster->platform == PLATFORM_CANVAS ||
                      g_ascii_strcasecmp(heading(roster, index + 1), "Maximum grade") == 0;
        for (guint person = 0; stated && person < roster->people->len; person++) {
            size_t row = g_array_index(roster->people, size_t, person);
            const char *cell = roster_maximum(roster, row, index);
            double most;
            if (*cell && !roster_number(cell, &most))
                return status_fail(error, STATUS_USAGE,
                                   "%s: '%s' is out of '%s', which is not a number.", path,
                                   heading(roster, index), cell);
        }
    }
    return true;
}

static bool read_layout(Roster *roster, size_t length) {
    for (const char *separator = ",;\t"; *separator; separator++) {
        sheet_free(roster->sheet);
        roster->sheet = sheet_parse((Str){roster->bytes, length}, *separator);
        if (read_canvas(roster) || read_moodle(roster)) return true;
    }
    return false;
}

Roster *roster_read(const char *path, const Wanted *labs, size_t lab_count, const char *column,
                    GError **error) {
    /* A Source is checked but also tidied, and this file must keep every byte. */
    g_autoptr(Source) checked = source_read(path, LIMIT_ROSTER_BYTES, error);
    g_autoptr(Roster) roster = g_new0(Roster, 1);
    roster->points_row = ROSTER_NONE;
    roster->people = g_array_new(FALSE, FALSE, sizeof(size_t));
    roster->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    size_t length;
    if (!checked || !source_check_commands(checked, error) ||
        !g_file_get_contents(path, &roster->bytes, &length, error))
        return NULL;

    bool usable;
    if (!read_layout(roster, length))
        usable = status_fail(error, STATUS_USAGE,
                             "%s: this is neither a Canvas gradebook (columns Student and ID) nor "
                             "a Moodle grading worksheet (rows that start as \"Participant 31\"). "
                             "Export it again, as CSV.",
                             path);
    else if (roster->sheet->bad_line)
        usable =
            source_fail(error, STATUS_USAGE, checked, roster->sheet->bad_line,
                        "a quote here is out of place or never closed. Export the file again.");
    else if (column)
        usable = find_named_column(roster, path, column, error);
    else if (roster->platform == PLATFORM_MOODLE)
        usable = find_moodle_column(roster, path, error);
    else
        usable = find_canvas_columns(roster, path, labs, lab_count, error);
    return usable && maximums_are_numbers(roster, path, error) ? g_steal_pointer(&roster) : NULL;
}

void roster_free(Roster *roster) {
    if (!roster) return;
    sheet_free(roster->sheet);
    g_free(roster->bytes);
    g_array_unref(roster->people);
    g_array_unref(roster->columns);
    g_free(roster);
}
