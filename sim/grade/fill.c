#include "grade/fill.h"

#include <math.h>

#include "base/translation.h"
#include "grade/roster_columns.h"
#include "report/grade_files.h"

static int points_of(const Gradebook *book, const Column *column) {
    if (column->lab == COLUMN_TOTAL) return gradebook_max_total(book);
    return ((GradedLab *)book->labs->pdata[column->lab])->max_score;
}

static const char *source_of(const Gradebook *book, const Column *column) {
    if (column->lab == COLUMN_TOTAL && book->labs->len > 1)
        return translation_of(SENTENCE("the total"));
    return ((GradedLab *)book->labs->pdata[column->lab == COLUMN_TOTAL ? 0 : column->lab])->name;
}

/* What the platform grades this cell out of, or 0 if nobody has said: 10 of 10 here must not become
 * 10 of 100 there. */
static double stated_maximum(const Roster *roster, size_t row, const Column *column) {
    double most;
    if (!column->added && roster_number(roster_maximum(roster, row, column->index), &most) &&
        most > 0)
        return most;
    return roster->options->out_of && roster_number(roster->options->out_of, &most) ? most : 0;
}

static char *number_text(double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text, "%.12g", round(value * 100) / 100));
}

/* Moodle's gradebook writes "-" for a grade that has not been given. */
static bool is_empty(const Roster *roster, const char *cell) {
    return !*cell || (roster->kind == ROSTER_MOODLE_GRADEBOOK && strcmp(cell, "-") == 0);
}

/* A worksheet says whether each grade can be changed, with the site's own words for yes and no. */
static const char *changeable_text(const Roster *roster, size_t row) {
    size_t column = roster->changeable_column;
    return column == SHEET_NONE ? "" : sheet_text(roster->sheet, row, column);
}

static bool is_locked(const Roster *roster, size_t row) {
    static const char *const no[] = {"No",  "Nein", "Non",    "Não", "Nee",
                                     "Нет", "否",   "いいえ", NULL};
    return g_strv_contains(no, changeable_text(roster, row));
}

/* In a language whose "no" is not known, two different words still show that some are locked. */
static void warn_of_unknown_locks(const Roster *roster, Gradebook *book) {
    const char *first = changeable_text(roster, roster_person_row(roster, 0)), *other = NULL;
    for (guint i = 0; i < roster->people->len; i++) {
        size_t row = roster_person_row(roster, i);
        const char *text = changeable_text(roster, row);
        if (is_locked(roster, row)) return;
        if (*first && *text && strcmp(text, first) != 0) other = text;
    }
    if (other)
        gradebook_tell(book, NOTICE_CAUTION,
                       "Moodle may have locked some grades, and they were filled in all the same: "
                       "'{heading}' is '{first}' for some students and '{other}' for others.",
                       PLACE(heading, roster_heading(roster, roster->changeable_column)),
                       PLACE(first, first), PLACE(other, other));
}

/* Returns whether the cell now holds the student's grade. */
static bool fill_cell(Roster *roster, Gradebook *book, size_t row, const Column *column,
                      const Student *student) {
    int score = column->lab == COLUMN_TOTAL ? student_total(student)
                                            : grade_at(student, column->lab)->score;
    if (score == SCORE_BLANK) return false;
    double most = stated_maximum(roster, row, column), held;
    double value = most > 0 ? score * most / MAX(points_of(book, column), 1) : score;
    g_autofree char *grade = number_text(value);
    if (strchr(roster_maximum(roster, row, column->index), ',')) g_strdelimit(grade, ".", ',');

    const char *cell = sheet_text(roster->sheet, row, column->index), *sentence = NULL;
    bool number = roster_number(cell, &held), writes = false;
    if (number && fabs(held - value) < 0.00501) return true;
    if (is_locked(roster, row))
        sentence = SENTENCE("{person} earned {grade}, but Moodle has locked that grade. Unlock it, "
                            "and download the worksheet again.");
    else if (is_empty(roster, cell))
        writes = true;
    else if (!number)
        sentence =
            SENTENCE("Kept '{cell}' for {person} in '{heading}'; the work earned {grade}. To "
                     "put that there, empty the cell.");
    else if ((writes = student->replaces))
        sentence = SENTENCE("Replaced {cell} by {grade} for {person} in '{heading}'.");
    else
        sentence = SENTENCE("Kept {cell} for {person} in '{heading}'; the work earned {grade}. To "
                            "put that there, add --replace.");
    g_autofree char *person = matcher_person(roster, row);
    if (sentence)
        gradebook_tell(book, writes ? NOTICE_CAUTION : NOTICE_UNFILLED, sentence, PLACE(cell, cell),
                       PLACE(person, person), PLACE(grade, grade),
                       PLACE(heading, roster_heading(roster, column->index)));
    if (writes) sheet_set(roster->sheet, row, column->index, grade);
    return writes;
}

/* A new column runs down the whole table, with its heading and its points. */
static void extend_row(Roster *roster, const Gradebook *book, size_t row, const Column *column) {
    double most = stated_maximum(roster, row, column);
    g_autofree char *points = number_text(most > 0 ? most : points_of(book, column));
    const char *text = row == roster->header       ? source_of(book, column)
                       : row == roster->points_row ? points
                                                   : "";
    if (!*sheet_text(roster->sheet, row, column->index))
        sheet_set(roster->sheet, row, column->index, text);
}

static void describe(Gradebook *book, const Roster *roster, const Column *column) {
    size_t row = roster->people->len ? roster_person_row(roster, 0) : roster->header;
    double most = stated_maximum(roster, row, column);
    int points = points_of(book, column);
    bool new_assignment = column->added && roster->kind == ROSTER_CANVAS;
    bool unscaled = !column->added && most <= 0;
    const char *sentence =
        new_assignment
            ? SENTENCE("Added a column for {source}, which Canvas will make a new assignment. To "
                       "fill in an existing one, use --column.")
        : column->added ? SENTENCE("Added a column for {source}, out of {most} points.")
        : unscaled ? SENTENCE("Filled in '{heading}' with {source}, out of {points} points. The "
                              "file does not say what that column is out of: if it is not "
                              "{points}, give --out-of.")
        : most != points
            ? SENTENCE(
                  "Filled in '{heading}' with {source}, scaled from {points} points to its {most}.")
            : SENTENCE("Filled in '{heading}' with {source}, out of {points} points.");
    g_autofree char *most_text = number_text(most > 0 ? most : points);
    gradebook_tell(book, new_assignment || unscaled ? NOTICE_CAUTION : NOTICE_DONE, sentence,
                   PLACE(heading, roster_heading(roster, column->index)),
                   PLACE(source, source_of(book, column)), PLACE(points, points),
                   PLACE(most, most_text));
}

/* A worksheet's status is "Submitted for grading", and then perhaps " - 2 hours late", in the
 * site's language. Whatever else it says with a number, such as an extension, is passed on. */
static void read_status(const Roster *roster, Gradebook *book, size_t row, Student *student) {
    size_t grade = g_array_index(roster->columns, Column, 0).index;
    for (size_t column = roster->name_column + 1; column < grade; column++) {
        const char *cell = sheet_text(roster->sheet, row, column), *more = strstr(cell, " - ");
        if (!more || !strpbrk(more, "0123456789")) continue;
        g_autofree char *person = matcher_person(roster, row);
        if (g_regex_match_simple("\\blate\\b", more, 0, 0))
            student->sender.late = true;
        else
            gradebook_tell(book, NOTICE_CAUTION, "{person} may be late. Moodle says: {status}",
                           PLACE(person, person), PLACE(status, cell));
        return;
    }
}

static void fill_feedback(Roster *roster, size_t row, const Student *student) {
    size_t column = roster->feedback_column;
    if (column == SHEET_NONE || *sheet_text(roster->sheet, row, column)) return;
    g_autoptr(GString) line = g_string_new(NULL);
    feedback_append_line(line, student);
    sheet_set(roster->sheet, row, column, line->str);
}

/* A separator too many, as in a name without its quotes, moves every cell after it. */
static bool is_shifted(const Roster *roster, size_t row) {
    size_t headings = sheet_width(roster->sheet, roster->header);
    if (roster->kind == ROSTER_LIST && g_array_index(roster->columns, Column, 0).added)
        return false;
    for (size_t column = headings; column < sheet_width(roster->sheet, row); column++)
        if (*sheet_text(roster->sheet, row, column)) return true;
    return false;
}

static void fill_row(Roster *roster, Gradebook *book, size_t row, Student *student) {
    if (student && is_shifted(roster, row)) {
        gradebook_tell(book, NOTICE_UNFILLED,
                       "Not filled in, since the row has more cells than there are headings: "
                       "{student}. Export the roster again.",
                       PLACE(student, student->label));
        return;
    }
    if (student && roster->kind == ROSTER_MOODLE_WORKSHEET) read_status(roster, book, row, student);
    bool filled = false;
    for (guint i = 0; i < roster->columns->len; i++) {
        const Column *column = &g_array_index(roster->columns, Column, i);
        filled = student && fill_cell(roster, book, row, column, student);
        if (!filled && column->added) extend_row(roster, book, row, column);
    }
    if (filled) fill_feedback(roster, row, student);
}

void fill_roster(Roster *roster, Matcher *matcher, Gradebook *book) {
    for (guint i = 0; i < roster->columns->len; i++)
        describe(book, roster, &g_array_index(roster->columns, Column, i));
    g_autofree Student **students = matcher_match(matcher, book);
    if (!roster->people->len) return;
    warn_of_unknown_locks(roster, book);
    size_t first = MIN(roster->header, roster_person_row(roster, 0));
    for (size_t row = first; row <= roster_person_row(roster, roster->people->len - 1); row++)
        fill_row(roster, book, row, students[row]);
}
