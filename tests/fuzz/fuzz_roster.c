/* Fuzzes reading and filling in a roster. Filling in only ever adds to a file, but for a cell that
 * was empty in some longer way, so no row may come or go. */
#include "grade/fill.h"

static Gradebook *graded_class(void) {
    static const Sender senders[] = {{PLATFORM_CANVAS, false, "redann", "1", "", 5},
                                     {PLATFORM_MOODLE, false, "Bo Red", "2", "", 0},
                                     {PLATFORM_MOODLE, false, "Team Red", "3", "", 0},
                                     {PLATFORM_NONE, false, "1004_张伟", NULL, "", 0}};
    Gradebook *book = gradebook_new(1);
    gradebook_add_lab(book, "13-xclaim", "Claim", 10);
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++) {
        Student *student = gradebook_add_student(book, &senders[i]);
        student->label = g_strdup(senders[i].name);
        grade_at(student, 0)->score = 7;
    }
    return book;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(RosterOptions) options = {.name = g_strdup("roster.csv"),
                                     .teams_name = g_strdup("teams.csv"),
                                     .bytes = g_bytes_new(data, size),
                                     .teams = size % 3 ? NULL : g_bytes_new(data, size)};
    g_autoptr(Gradebook) book = graded_class();
    g_autoptr(Roster) roster = roster_read(&options, book, NULL);
    g_autoptr(Matcher) matcher = roster ? matcher_new(roster, NULL) : NULL;
    if (!matcher) return 0;
    fill_roster(roster, matcher, book);
    g_autoptr(GString) filled = g_string_new(NULL);
    sheet_append(filled, roster->sheet);
    g_autoptr(Sheet) again = sheet_parse(str_of_buffer(filled), roster->sheet->separator, NULL);
    g_assert_cmpint(again->bad_line, ==, 0);
    g_assert_cmpuint(again->rows->len, ==, roster->sheet->rows->len);
    return 0;
}
