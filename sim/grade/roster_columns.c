#include "grade/roster_columns.h"

#include "grade/names.h"

/* Every refusal names the file, and most a heading. */
#define refuse(roster, error, column, ...)                                                         \
    fail_with(error, STATUS_USAGE, __VA_ARGS__, PLACE(file, (roster)->options->name),              \
              PLACE(heading, roster_heading(roster, column)))

bool heading_has_canvas_number(const char *heading) {
    const char *bracket = strrchr(heading, '(');
    size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    return digits && strcmp(bracket + 1 + digits, ")") == 0;
}

const char *roster_maximum(const Roster *roster, size_t row, size_t column) {
    if (roster->kind != ROSTER_MOODLE_WORKSHEET)
        return sheet_text(roster->sheet, roster->points_row, column);
    return sheet_text(roster->sheet, row, column + 1);
}

static size_t count_headings(const Roster *roster) {
    return sheet_width(roster->sheet, roster->header);
}

/* Without what the platform adds: "Lab 13 (4711)", "Assignment: Lab 13 (Real)". */
static char *assignment_name(const Roster *roster, size_t column) {
    const char *heading = roster_heading(roster, column), *bracket = strrchr(heading, '(');
    bool moodle = roster->kind == ROSTER_MOODLE_GRADEBOOK;
    if (!bracket || !(moodle || heading_has_canvas_number(heading))) return g_strdup(heading);
    const char *colon = moodle ? memchr(heading, ':', (size_t)(bracket - heading)) : NULL;
    const char *start = colon ? colon + 1 : heading;
    return g_strstrip(g_strndup(start, (size_t)(bracket - start)));
}

/* Neither a column of notes, which has no number and no points, nor a sum, which is "(read only)".
 */
static bool is_canvas_assignment(const Roster *roster, size_t column) {
    const char *maximum = roster_maximum(roster, 0, column);
    double points;
    return roster_number(maximum, &points) ||
           (*maximum != '(' && heading_has_canvas_number(roster_heading(roster, column)));
}

/* Moodle's grade, empty or a number, stands before its maximum, one number all the way down. */
static bool is_worksheet_grade(const Roster *roster, size_t column) {
    double grade, most, first_most = 0;
    for (guint i = 0; i < roster->people->len; i++) {
        size_t row = roster_person_row(roster, i);
        const char *cell = sheet_text(roster->sheet, row, column);
        if (*cell && !roster_number(cell, &grade)) return false;
        if (!roster_number(roster_maximum(roster, row, column), &most)) return false;
        if (i == 0) first_most = most;
        if (most != first_most) return false;
    }
    return true;
}

/* Moodle exports a grade as a number, a percentage, a letter or a comment, and imports the first.
 */
static bool is_gradebook_assignment(const Roster *roster, size_t column) {
    const char *heading = roster_heading(roster, column);
    return g_str_has_suffix(heading, ")") && !g_str_has_suffix(heading, "(Percentage)") &&
           !g_str_has_suffix(heading, "(Letter)") && !g_str_has_suffix(heading, "(Feedback)") &&
           !g_str_has_suffix(heading, " total (Real)");
}

static bool may_take_grades(const Roster *roster, size_t column) {
    if (roster->kind == ROSTER_LIST)
        return column != roster->id_column && column != roster->name_column &&
               column != roster->name_column + roster->name_in_two;
    if (roster->kind == ROSTER_CANVAS) return is_canvas_assignment(roster, column);
    return column >= roster->identity_end && is_gradebook_assignment(roster, column);
}

static bool find_heading(const Roster *roster, const char *given, size_t *found, GError **error) {
    g_autofree char *valid = g_utf8_make_valid(given, -1);
    g_autofree char *wanted = g_strstrip(g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC));
    size_t count = 0;
    bool readable = true;
    for (size_t column = 0; column < count_headings(roster); column++) {
        g_autofree char *name = assignment_name(roster, column);
        readable &= sheet_is_readable(name);
        if (!g_ascii_strcasecmp(roster_heading(roster, column), wanted) ||
            (!g_ascii_strcasecmp(name, wanted) && may_take_grades(roster, column)))
            count++, *found = column;
    }
    return count == 1 ||
           refuse(
               roster, error, 0,
               count ? SENTENCE("{file}: more than one column is headed '{wanted}'. Give --column "
                                "the whole heading, as the file has it.")
               : readable
                   ? SENTENCE("{file}: no column is headed '{wanted}'. Give --column a heading as "
                              "the file has it.")
                   : SENTENCE("{file}: no column is headed '{wanted}', but the file is not UTF-8. "
                              "Name its encoding, as in --encoding GBK."),
               PLACE(wanted, wanted));
}

static void add_column(Roster *roster, size_t index, size_t lab, bool added) {
    Column column = {index, lab, added};
    g_array_append_val(roster->columns, column);
}

/* A scale's values stand where the maximum would, a line each. */
static size_t find_scale(const Roster *roster) {
    size_t row = roster_person_row(roster, 0);
    for (size_t column = roster->name_column + 2; column < count_headings(roster); column++)
        if (strchr(sheet_text(roster->sheet, row, column), '\n')) return column;
    return SHEET_NONE;
}

/* After the grade come its maximum, whether it can be changed, two dates, and the comments. */
static size_t find_feedback(const Roster *roster, size_t grade) {
    enum { COLUMNS_AFTER_GRADE = 5 };
    size_t headed = sheet_find(roster->sheet, roster->header, "Feedback comments");
    size_t last = count_headings(roster) - 1;
    if (headed != SHEET_NONE) return headed > grade ? headed : SHEET_NONE;
    return last >= grade + COLUMNS_AFTER_GRADE && *roster_heading(roster, last) ? last : SHEET_NONE;
}

/* In another language it is known by its place, if no column after the grade has been removed. */
static size_t find_changeable(const Roster *roster, size_t grade) {
    size_t headed = sheet_find(roster->sheet, roster->header, "Grade can be changed");
    if (headed != SHEET_NONE) return headed;
    return grade + 4 < count_headings(roster) ? grade + 2 : SHEET_NONE;
}

static bool find_worksheet_column(Roster *roster, GError **error) {
    size_t grade = sheet_find(roster->sheet, roster->header, "Grade"), named = SHEET_NONE;
    for (size_t column = count_headings(roster);
         grade == SHEET_NONE && column-- > roster->name_column + 1;)
        if (is_worksheet_grade(roster, column)) grade = column;
    size_t scale = sheet_find(roster->sheet, roster->header, "Scale");
    size_t lines = scale == SHEET_NONE ? find_scale(roster) : SHEET_NONE;
    if (scale != SHEET_NONE || (lines != SHEET_NONE && (grade == SHEET_NONE || lines == grade + 1)))
        return refuse(
            roster, error, MIN(scale, lines),
            "{file}: this assignment is graded on a scale ('{heading}'), and Moodle drops "
            "any number that is uploaded for it. Set its grade type to Point and download "
            "the worksheet again, or grade without --roster.");
    char **given = roster->options->columns;
    if (given && !find_heading(roster, given[0], &named, error)) return false;
    if (given &&
        (given[1] || named <= roster->name_column || (grade != SHEET_NONE && named != grade)))
        return refuse(
            roster, error, named,
            "{file}: a worksheet takes one grade, in its column of grades, and '{heading}' "
            "is not that. Leave out --column.");
    if (given) grade = named;
    if (grade == SHEET_NONE)
        return refuse(roster, error, 0,
                      "{file}: no column of grades stands before a maximum grade, as in a Moodle "
                      "worksheet. Name the column to fill in with --column HEADING.");
    add_column(roster, grade, COLUMN_TOTAL, false);
    roster->identity_end = MIN(roster->identity_end, grade);
    roster->feedback_column = find_feedback(roster, grade);
    roster->changeable_column = find_changeable(roster, grade);
    return true;
}

static bool find_named_columns(Roster *roster, const Gradebook *book, GError **error) {
    char **given = roster->options->columns;
    guint count = g_strv_length(given);
    if (count != 1 && count != book->labs->len)
        return fail_with(error, STATUS_USAGE,
                         "Give --column once, for the total, or once for each of the {count} labs, "
                         "in their order.",
                         PLACE(count, book->labs->len));
    for (guint i = 0; i < count; i++) {
        size_t column = 0;
        if (!find_heading(roster, given[i], &column, error)) return false;
        if (!may_take_grades(roster, column))
            return refuse(roster, error, column,
                          "{file}: '{heading}' is not a column for an assignment's points. Give "
                          "--column an assignment's heading.");
        add_column(roster, column, count == 1 ? COLUMN_TOTAL : i, false);
    }
    return true;
}

/* Whether the heading could be about the lab. One that we cannot read could, if it has its number.
 */
static bool mentions(const char *name, const GradedLab *lab) {
    g_autofree char *number = g_strndup(lab->name, strspn(lab->name, "0123456789"));
    g_autofree char *number_word = name_words(number);
    g_autofree char *words = name_words(name);
    return name_fit(name, lab->name) != FIT_NONE ||
           (*number && !sheet_is_readable(name) && strstr(words, number_word));
}

/* Moodle's gradebook starts a heading with the kind of activity, as in "Quiz: Lab 13". In a
 * language that is not listed here, the teacher names the column. */
static bool is_other_activity(const Roster *roster, size_t column) {
    static const char *const assignment[] = {"Assignment", "作业",    "作業",  "課題",   "과제",
                                             "Aufgabe",    "Devoir",  "Tarea", "Tarefa", "Compito",
                                             "Opdracht",   "Задание", NULL};
    const char *heading = roster_heading(roster, column);
    g_autofree char *kind = g_strchomp(g_strndup(heading, strcspn(heading, ":")));
    return roster->kind == ROSTER_MOODLE_GRADEBOOK && strchr(heading, ':') &&
           !g_strv_contains(assignment, kind);
}

/* Sets `found` to the one column that is surely the lab's, or to SHEET_NONE if none could be. */
static bool find_lab_column(const Roster *roster, const GradedLab *lab, size_t *found,
                            GError **error) {
    size_t doubtful = *found = SHEET_NONE;
    for (size_t column = 0; column < count_headings(roster); column++) {
        g_autofree char *name = assignment_name(roster, column);
        if (!may_take_grades(roster, column) || !mentions(name, lab)) continue;
        if (!sheet_is_readable(name) || !name_is_only_lab(name, lab->name, lab->title) ||
            is_other_activity(roster, column))
            doubtful = column;
        else if (*found == SHEET_NONE)
            *found = column;
        else
            return refuse(roster, error, column,
                          "{file}: both '{other}' and '{heading}' could be {lab}. Choose with "
                          "--column HEADING.",
                          PLACE(other, roster_heading(roster, *found)), PLACE(lab, lab->name));
    }
    if (*found != SHEET_NONE || doubtful == SHEET_NONE) return true;
    return refuse(roster, error, doubtful,
                  sheet_is_readable(roster_heading(roster, doubtful))
                      ? SENTENCE("{file}: '{heading}' may or may not be {lab}. Say which column is "
                                 "with --column HEADING.")
                      : SENTENCE("{file}: a heading that may be {lab}'s is not UTF-8. Name the "
                                 "file's encoding, as in --encoding GBK."),
                  PLACE(lab, lab->name));
}

static bool find_lab_columns(Roster *roster, const Gradebook *book, GError **error) {
    size_t next = count_headings(roster);
    for (guint i = 0; roster->kind == ROSTER_LIST && i < roster->people->len; i++)
        next = MAX(next, sheet_width(roster->sheet, roster_person_row(roster, i)));
    for (guint i = 0; i < book->labs->len; i++) {
        const GradedLab *lab = book->labs->pdata[i];
        size_t found;
        if (!find_lab_column(roster, lab, &found, error)) return false;
        if (found == SHEET_NONE && roster->kind == ROSTER_MOODLE_GRADEBOOK)
            return refuse(roster, error, 0,
                          "{file}: no column of points is named after {lab}. Say which one takes "
                          "it with --column HEADING.",
                          PLACE(lab, lab->name));
        add_column(roster, found == SHEET_NONE ? next++ : found, i, found == SHEET_NONE);
    }
    return true;
}

static gint compare_columns(gconstpointer a, gconstpointer b) {
    return (int)((const Column *)a)->index - (int)((const Column *)b)->index;
}

/* A grade cannot be scaled to "n/a". */
static bool check_maximum(const Roster *roster, size_t column, GError **error) {
    bool stated = roster->kind != ROSTER_MOODLE_WORKSHEET ||
                  g_ascii_strcasecmp(roster_heading(roster, column + 1), "Maximum grade") == 0;
    for (guint i = 0; stated && i < roster->people->len; i++) {
        const char *cell = roster_maximum(roster, roster_person_row(roster, i), column);
        double most;
        if ((*cell || roster->kind == ROSTER_MOODLE_WORKSHEET) && !roster_number(cell, &most))
            return refuse(roster, error, column,
                          "{file}: '{heading}' is out of '{most}', which is not a number.",
                          PLACE(most, cell));
    }
    return true;
}

bool roster_find_columns(Roster *roster, const Gradebook *book, GError **error) {
    bool found = roster->kind == ROSTER_MOODLE_WORKSHEET ? find_worksheet_column(roster, error)
                 : roster->options->columns              ? find_named_columns(roster, book, error)
                                                         : find_lab_columns(roster, book, error);
    if (!found) return false;
    g_array_sort(roster->columns, compare_columns);
    const Column *columns = &g_array_index(roster->columns, Column, 0);
    for (guint i = 0; i < roster->columns->len; i++) {
        if (i && columns[i].index == columns[i - 1].index)
            return refuse(roster, error, columns[i].index,
                          "{file}: '{heading}' names more than one lab. To put the total there, "
                          "give its heading to --column.");
        if (!check_maximum(roster, columns[i].index, error)) return false;
    }
    return true;
}
