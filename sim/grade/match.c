#include "grade/match.h"

#include "base/text.h"
#include "base/translation.h"
#include "grade/names.h"
#include "grade/people.h"

typedef struct {
    char *name;
    GArray *rows; /* of size_t */
} Team;

/* How many submissions match a row, and the last of them. */
typedef struct {
    Student *student;
    size_t count;
} RowMatch;

struct Matcher {
    const Roster *roster;
    People *people;
    GHashTable *teams;      /* Team, by its name */
    Team **team_of;         /* for each row */
    bool named_by_team;     /* the download's folders are teams' */
    GPtrArray *strangers;   /* those in the list of teams who are not in the roster */
    RowMatch *own, *shared; /* for each row: by its person's own upload, and by a team's */
    bool has_canvas_ids;    /* the roster's numbers are Canvas's */
    bool suspects_teams;
};

static void team_free(gpointer pointer) {
    Team *team = pointer;
    g_free(team->name);
    g_array_unref(team->rows);
    g_free(team);
}

static void join_team(Matcher *matcher, size_t row, const char *name) {
    Team *team = g_hash_table_lookup(matcher->teams, name);
    if (!team) {
        team = g_new(Team, 1);
        *team = (Team){g_strdup(name), g_array_new(FALSE, FALSE, sizeof row)};
        g_hash_table_insert(matcher->teams, team->name, team);
    }
    if (matcher->team_of[row] != team) g_array_append_val(team->rows, row);
    matcher->team_of[row] = team;
}

/* Canvas's export of a group set has "group_name"; any other list has the team last. */
static size_t find_team_column(const Sheet *sheet, size_t header) {
    static const char *const headings[] = {"group_name", "group", "team"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        if (sheet_find(sheet, header, headings[i]) != SHEET_NONE)
            return sheet_find(sheet, header, headings[i]);
    return sheet_width(sheet, header) - 1;
}

static void read_member(Matcher *matcher, const Sheet *sheet, size_t header, size_t line,
                        size_t team_column) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t column = 0; column < sheet_width(sheet, line); column++)
        if (column != team_column && !strstr(sheet_text(sheet, header, column), "group_id") &&
            sheet_is_readable(sheet_text(sheet, line, column)))
            g_strv_builder_add(builder, sheet_text(sheet, line, column));
    g_auto(GStrv) texts = g_strv_builder_end(builder);
    const char *team = sheet_text(sheet, line, team_column);
    size_t row = people_find(matcher->people, (const char *const *)texts);
    if (!*team) return;
    if (row < ROW_SEVERAL && sheet_is_readable(team) &&
        (!matcher->team_of[row] || strcmp(matcher->team_of[row]->name, team) == 0))
        join_team(matcher, row, team);
    else if (line != header)
        g_ptr_array_add(matcher->strangers, g_strjoinv(" ", texts));
}

static bool read_teams(Matcher *matcher, GError **error) {
    const RosterOptions *options = matcher->roster->options;
    g_autoptr(GBytes) bytes = roster_bytes(options->teams_name, options->teams, error);
    if (!bytes) return false;
    for (const char *separator = ",;\t"; *separator; separator++) {
        g_autoptr(Sheet) sheet = sheet_parse(str_of_bytes(bytes), *separator, options->encoding);
        size_t header = 0;
        while (header < sheet->rows->len && !*sheet_text(sheet, header, 1)) header++;
        g_ptr_array_set_size(matcher->strangers, 0);
        for (size_t line = header; !sheet->bad_line && line < sheet->rows->len; line++)
            read_member(matcher, sheet, header, line, find_team_column(sheet, header));
        if (g_hash_table_size(matcher->teams)) return true;
    }
    return fail_with(error, STATUS_USAGE,
                     "{file}: nobody in it was found in the roster. Each row needs a student's "
                     "number, login or name, and then the team. If the file is not UTF-8, name its "
                     "encoding with --encoding.",
                     PLACE(file, options->teams_name));
}

Matcher *matcher_new(const Roster *roster, GError **error) {
    guint rows = roster->sheet->rows->len;
    g_autoptr(Matcher) matcher = g_new(Matcher, 1);
    *matcher = (Matcher){.roster = roster,
                         .people = people_new(roster),
                         .teams = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, team_free),
                         .team_of = g_new0(Team *, rows),
                         .strangers = g_ptr_array_new_with_free_func(g_free),
                         .own = g_new0(RowMatch, rows),
                         .shared = g_new0(RowMatch, rows)};
    return !roster->options->teams || read_teams(matcher, error) ? g_steal_pointer(&matcher) : NULL;
}

void matcher_free(Matcher *matcher) {
    if (!matcher) return;
    people_free(matcher->people);
    g_hash_table_unref(matcher->teams);
    g_free(matcher->team_of);
    g_ptr_array_unref(matcher->strangers);
    g_free(matcher->own);
    g_free(matcher->shared);
    g_free(matcher);
}

static size_t grade_column(const Roster *roster) {
    return g_array_index(roster->columns, Column, 0).index;
}

/* The worksheet's column of groups: headed so, or else holding the names of the download's folders.
 */
static size_t find_group_column(const Roster *roster, const Gradebook *book) {
    size_t headed = sheet_find(roster->sheet, roster->header, "Group");
    if (headed != SHEET_NONE) return headed;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < book->students->len; i++)
        g_hash_table_add(names, name_letters(student_at(book, i)->sender.name));
    /* At least the name and the status come before it. */
    for (size_t column = grade_column(roster); column-- > roster->name_column + 2;)
        for (guint i = 0; i < roster->people->len; i++) {
            const char *cell = sheet_text(roster->sheet, roster_person_row(roster, i), column);
            g_autofree char *letters = name_letters(cell);
            if (*letters && sheet_is_readable(cell) && g_hash_table_contains(names, letters))
                return column;
        }
    return SHEET_NONE;
}

static void read_groups(Matcher *matcher, const Gradebook *book) {
    const Roster *roster = matcher->roster;
    size_t column = find_group_column(roster, book);
    matcher->named_by_team = column != SHEET_NONE;
    for (guint i = 0; column != SHEET_NONE && i < roster->people->len; i++) {
        size_t row = roster_person_row(roster, i);
        const char *group = sheet_text(roster->sheet, row, column);
        if (*group && sheet_is_readable(group) && !matcher->team_of[row])
            join_team(matcher, row, group);
    }
}

/* By its very name, or else by its letters if no other team has them: Moodle drops characters from
 * a folder's name, and some sites put a prefix before it. */
static Team *find_team(const Matcher *matcher, const char *name) {
    Team *found = g_hash_table_lookup(matcher->teams, name);
    if (found || !g_hash_table_size(matcher->teams)) return found;
    g_autofree char *words = name_words(name);
    g_autofree char *letters = name_letters(name);
    size_t count = 0;
    GHashTableIter teams;
    g_hash_table_iter_init(&teams, matcher->teams);
    for (gpointer team; *letters && g_hash_table_iter_next(&teams, NULL, &team);) {
        g_autofree char *its_words = name_words(((Team *)team)->name);
        g_autofree char *its_letters = name_letters(((Team *)team)->name);
        bool numbered = strpbrk(letters, "0123456789"); /* "1.1" is not "11" */
        if (numbered ? !strcmp(words, its_words) : !strcmp(letters, its_letters))
            found = team, count++;
    }
    const char *rest = strchr(name, '_');
    if (!count && rest && matcher->named_by_team && !g_ascii_isdigit(rest[1]))
        return find_team(matcher, rest + 1);
    return count == 1 ? found : NULL;
}

/* Whether more than the status stands between who a row is and its grade, as a group would. */
static bool may_have_groups(const Roster *roster, size_t row) {
    size_t last = roster->name_column;
    for (size_t column = last; column < grade_column(roster); column++)
        if (strchr(sheet_text(roster->sheet, row, column), '@')) last = column;
    return grade_column(roster) > last + 2;
}

/* The number in a team's folder is not a participant's, so the name has to agree as well. */
static bool is_participant(const Matcher *matcher, size_t row, const Sender *sender) {
    const Roster *roster = matcher->roster;
    g_autofree char *name = roster_name(roster, row);
    if (!sheet_is_readable(name)) return !matcher->named_by_team && !may_have_groups(roster, row);
    g_autofree char *anonymous = g_strconcat(sender->name, sender->id, NULL);
    g_autofree char *folder = name_letters(anonymous);
    g_autofree char *identifier = name_letters(sheet_text(roster->sheet, row, roster->id_column));
    return people_name_agrees(matcher->people, row, sender->name) || !strcmp(folder, identifier);
}

static void add_match(RowMatch *match, Student *student) {
    match->student = student;
    match->count++;
}

static void match_team(Matcher *matcher, const Team *team, Student *student) {
    for (guint i = 0; i < team->rows->len; i++)
        add_match(&matcher->shared[g_array_index(team->rows, size_t, i)], student);
}

static void tell_unmatched(const Matcher *matcher, Gradebook *book, const Student *student,
                           size_t row) {
    const char *sentence =
        row == ROW_SEVERAL
            ? SENTENCE(
                  "Not filled in, since several rows match: {student}. Enter the grade by hand, "
                  "or name the folder by the student's number.")
        : sender_is_anonymous(&student->sender)
            ? SENTENCE("Not filled in, since the download is anonymous: {student}. Turn anonymous "
                       "grading off, and download again.")
        : !matcher->roster->sheet->encoding
            ? SENTENCE(
                  "Not found in the roster, which is not UTF-8: {student}. Name its encoding, as "
                  "in --encoding GBK.")
            : SENTENCE(
                  "Not in the roster: {student}. Export it again, or enter the grade by hand. If "
                  "this is a team, give --teams.");
    gradebook_tell(book, NOTICE_UNFILLED, sentence, PLACE(student, student->label));
}

/* A class list may have been made from Canvas. It was if most of the download's numbers are in it,
 * and no name says otherwise. Short numbers would agree by chance. */
static bool has_canvas_ids(const Matcher *matcher, const Gradebook *book) {
    enum { FEWEST_DIGITS = 4 };
    if (matcher->roster->kind != ROSTER_LIST) return matcher->roster->kind == ROSTER_CANVAS;
    size_t found = 0;
    for (guint i = 0; i < book->students->len; i++) {
        const Sender *sender = &student_at(book, i)->sender;
        if (sender->platform != PLATFORM_CANVAS) continue;
        size_t by_id = people_find_id(matcher->people, sender->id);
        size_t by_name = people_find_name(matcher->people, sender->name);
        if (by_name < ROW_SEVERAL && by_name != by_id) return false;
        found += by_id < ROW_SEVERAL && (by_name == by_id || strlen(sender->id) >= FEWEST_DIGITS);
    }
    return 2 * found > book->students->len;
}

static void match_student(Matcher *matcher, Gradebook *book, Student *student) {
    const Roster *roster = matcher->roster;
    const Sender *sender = &student->sender;
    bool canvas = sender->platform == PLATFORM_CANVAS && matcher->has_canvas_ids;
    bool moodle = sender->platform == PLATFORM_MOODLE && roster->kind == ROSTER_MOODLE_WORKSHEET;
    size_t row = sender_is_anonymous(sender) ? ROW_NONE
                 : canvas || moodle          ? people_find_id(matcher->people, sender->id)
                                             : people_find_name(matcher->people, sender->name);
    Team *team = canvas ? NULL : find_team(matcher, sender->name);
    if (team && !moodle && row < ROW_SEVERAL && matcher->team_of[row] != team) {
        row = ROW_SEVERAL; /* it is the name of a team, and of someone in another */
    } else if (team) {
        match_team(matcher, team, student);
        return;
    }
    g_autofree char *name = row < ROW_SEVERAL ? roster_name(roster, row) : NULL;
    if (name && moodle && !is_participant(matcher, row, sender)) {
        if (sheet_is_readable(name)) {
            gradebook_tell(
                book, NOTICE_UNFILLED,
                "Not filled in: {student} has the number {id}, which the worksheet gives "
                "to {name}. Download the worksheet of the same assignment. If this is a "
                "team, give --teams.",
                PLACE(student, student->label), PLACE(id, sender->id), PLACE(name, name));
            return;
        }
        row = ROW_NONE;
    }
    if (!name || row == ROW_NONE) {
        tell_unmatched(matcher, book, student, row);
        return;
    }
    add_match(&matcher->own[row], student);
    if (matcher->team_of[row]) match_team(matcher, matcher->team_of[row], student);
    if (!sheet_is_readable(name) || !*name) return;

    /* Canvas gives a team's upload the team's name and one member's number. */
    if (!canvas || !*sender->name || people_name_agrees(matcher->people, row, sender->name)) {
        GString *safe = g_string_new(NULL);
        text_append_short(safe, str_of(name), G_MAXINT);
        student->roster_name = g_string_free(safe, FALSE);
    } else if (!matcher->team_of[row]) {
        matcher->suspects_teams = true;
        gradebook_tell(
            book, NOTICE_CAUTION,
            "{student} looks like a team's upload, and only {name}, whose number it has, "
            "got its grade. For the other members, export the group set from Canvas and "
            "give it to --teams.",
            PLACE(student, student->label), PLACE(name, name));
    }
}

static void append_person(GString *list, const Roster *roster, size_t row) {
    g_autofree char *name = roster_name(roster, row);
    g_autofree char *id = roster_id(roster, row);
    if (list->len) g_string_append(list, translation_of(SENTENCE("; ")));
    if (!sheet_is_readable(name))
        g_string_append(list, id);
    else
        g_string_append_printf(list, *id ? "%s (%s)" : "%s%s", name, id);
}

char *matcher_person(const Roster *roster, size_t row) {
    GString *person = g_string_new(NULL);
    append_person(person, roster, row);
    return g_string_free(person, FALSE);
}

Student **matcher_match(Matcher *matcher, Gradebook *book) {
    const Roster *roster = matcher->roster;
    if (roster->kind == ROSTER_MOODLE_WORKSHEET) read_groups(matcher, book);
    matcher->has_canvas_ids = has_canvas_ids(matcher, book);
    for (guint i = 0; i < matcher->strangers->len; i++)
        gradebook_tell(book, NOTICE_CAUTION,
                       "Left out of the teams, for being in two or matching no one row of the "
                       "roster: {member}",
                       PLACE(member, (char *)matcher->strangers->pdata[i]));
    for (guint i = 0; i < book->students->len; i++)
        match_student(matcher, book, student_at(book, i));

    Student **students = g_new0(Student *, roster->sheet->rows->len);
    g_autoptr(GString) absent = g_string_new(NULL);
    for (guint i = 0; i < roster->people->len; i++) {
        size_t row = roster_person_row(roster, i);
        const RowMatch *best = matcher->own[row].count ? &matcher->own[row] : &matcher->shared[row];
        g_autofree char *person = matcher_person(roster, row);
        if (best->count == 0) append_person(absent, roster, row);
        if (best->count == 1) students[row] = best->student;
        if (best->count > 1)
            gradebook_tell(book, NOTICE_UNFILLED,
                           "Not filled in, since {count} submissions match the row of {person}, "
                           "among them {student}. Remove all but one, or enter the grade by hand.",
                           PLACE(count, best->count), PLACE(person, person),
                           PLACE(student, best->student->label));
    }
    if (absent->len)
        gradebook_tell(
            book, NOTICE_UNFILLED,
            matcher->suspects_teams
                ? SENTENCE("No submission matched, left as they were, though they may be "
                           "members of a team (see --teams): {people}")
                : SENTENCE("No submission matched, left as they were: {people}"),
            PLACE(people, absent->str));
    return students;
}
