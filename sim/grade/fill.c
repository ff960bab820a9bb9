/* Matching students with rows: by the platform's own number if the download came from the same
 * platform, and otherwise by any name, login or address in the row. */
#include "grade/fill.h"

#include "base/text.h"
#include "report/gradebook.h"

#define SEVERAL (ROSTER_NONE - 1)

/* An index from a key to the one row that has it, or to SEVERAL. */
static void index_add(GHashTable *index, char *key, size_t row) {
    gpointer earlier;
    bool clash = g_hash_table_lookup_extended(index, key, NULL, &earlier) &&
                 GPOINTER_TO_SIZE(earlier) != row;
    g_hash_table_insert(index, key, GSIZE_TO_POINTER(clash ? SEVERAL : row));
}

static size_t index_find(GHashTable *index, const char *key) {
    gpointer row;
    return *key && g_hash_table_lookup_extended(index, key, NULL, &row) ? GPOINTER_TO_SIZE(row)
                                                                        : ROSTER_NONE;
}

/* A name's letters and digits alone: Canvas writes "Zhang, Wei" as "zhangwei". */
static char *squash(const char *name) {
    g_autofree char *words = name_words(name);
    g_auto(GStrv) parts = g_strsplit(words, " ", -1);
    return g_strjoinv("", parts);
}

static void index_name(GHashTable *index, const char *cell, size_t row) {
    g_autofree char *before_at = g_strndup(cell, strcspn(cell, "@"));
    index_add(index, squash(cell), row);
    index_add(index, squash(before_at), row);
    const char *gap = strchr(cell, ',') ? strchr(cell, ',') : strrchr(cell, ' ');
    if (!gap) return;
    g_autofree char *turned = g_strdup_printf("%s %.*s", gap + 1, (int)(gap - cell), cell);
    index_add(index, squash(turned), row);
}

/* The row's person as people would write it, with Canvas's "LastName" and "FirstName" joined. */
static char *person_of(const Roster *roster, size_t row) {
    const Sheet *sheet = roster->sheet;
    size_t name = roster->name_column;
    if (g_ascii_strcasecmp(sheet_text(sheet, roster->header, name + 1), "FirstName") != 0)
        return g_strdup(sheet_text(sheet, row, name));
    return g_strconcat(sheet_text(sheet, row, name), ", ", sheet_text(sheet, row, name + 1), NULL);
}

G_GNUC_PRINTF(2, 3) static void add_line(json_t *lines, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_short(safe, str_of(line), G_MAXINT);
    json_array_append_new(lines, json_string(safe->str));
}

/* For each student their row, ROSTER_NONE or SEVERAL. */
static size_t *find_rows(const Roster *roster, const Class *class) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < roster->people->len; i++) {
        size_t row = g_array_index(roster->people, size_t, i);
        g_autofree char *person = person_of(roster, row);
        index_add(ids, g_strdup_printf("%.*s", STR_ARG(roster_id(roster, row))), row);
        index_name(names, person, row);
        for (size_t column = roster->id_column; column < roster->identity_end; column++)
            index_name(names, sheet_text(roster->sheet, row, column), row);
    }
    size_t *rows = g_new(size_t, class->students->len);
    for (guint i = 0; i < class->students->len; i++) {
        const Sender *sender = &((Student *)class->students->pdata[i])->sender;
        g_autofree char *name = squash(sender->name);
        rows[i] = sender->platform == roster->platform ? index_find(ids, sender->id)
                                                       : index_find(names, name);
    }
    return rows;
}

/* For each row its student, ROSTER_NONE or SEVERAL. */
static size_t *match(const Roster *roster, const Class *class, json_t *lines) {
    g_autofree size_t *rows = find_rows(roster, class);
    size_t *students = g_new(size_t, roster->sheet->rows->len);
    for (guint row = 0; row < roster->sheet->rows->len; row++) students[row] = ROSTER_NONE;
    for (guint i = 0; i < class->students->len; i++)
        if (rows[i] < SEVERAL) students[rows[i]] = students[rows[i]] == ROSTER_NONE ? i : SEVERAL;

    for (guint i = 0; i < class->students->len; i++) {
        const char *label = ((Student *)class->students->pdata[i])->label;
        if (rows[i] == ROSTER_NONE)
            add_line(lines, "Not in the roster: %s", label);
        else if (rows[i] == SEVERAL)
            add_line(lines, "Not filled in, since several rows match: %s", label);
        else if (students[rows[i]] == SEVERAL)
            add_line(lines, "Not filled in, since another submission matches the same row: %s",
                     label);
    }
    for (guint i = 0; i < roster->people->len; i++) {
        size_t row = g_array_index(roster->people, size_t, i);
        g_autofree char *person = person_of(roster, row);
        if (students[row] == ROSTER_NONE)
            add_line(lines, "No submission matched, left as it was: %s (%.*s)", person,
                     STR_ARG(roster_id(roster, row)));
    }
    return students;
}

static long long points_of(const json_t *gradebook, const Column *column) {
    if (column->lab == ROSTER_NONE) return number_at(gradebook, "max_total");
    return number_at(item_at(gradebook, "labs", column->lab), "max_score");
}

static const char *source_of(const json_t *gradebook, const Column *column) {
    if (column->lab == ROSTER_NONE) return "the total";
    return text_at(item_at(gradebook, "labs", column->lab), "lab");
}

/* What the platform grades this cell out of: 10 of 10 here must not become 10 of 100 there. */
static double scale_of(const Roster *roster, size_t row, const Column *column, long long points) {
    double most;
    bool stated =
        !column->added && roster_number(roster_maximum(roster, row, column->index), &most);
    return stated && most > 0 ? most : (double)points;
}

static void fill_cell(Roster *roster, size_t row, const Column *column, const json_t *gradebook,
                      const json_t *student) {
    const json_t *score = column->lab == ROSTER_NONE
                              ? json_object_get(student, "total")
                              : json_object_get(item_at(student, "labs", column->lab), "score");
    if (json_is_null(score)) {
        if (column->added) sheet_set(roster->sheet, row, column->index, "");
        return;
    }
    long long points = points_of(gradebook, column);
    double scaled = json_number_value(score) * scale_of(roster, row, column, points);
    long long hundredths = (long long)(scaled * 100 / (double)MAX(points, 1) + 0.5);
    g_autofree char *text = g_strdup_printf("%.12g", (double)hundredths / 100);
    if (strchr(roster_maximum(roster, row, column->index), ',')) g_strdelimit(text, ".", ',');
    sheet_set(roster->sheet, row, column->index, text);
}

/* A new column runs down the whole table, with its heading and its points. */
static void extend_row(Roster *roster, size_t row, const Column *column, const json_t *gradebook) {
    g_autofree char *points = g_strdup_printf("%lld", points_of(gradebook, column));
    const char *text = row == roster->header       ? source_of(gradebook, column)
                       : row == roster->points_row ? points
                                                   : "";
    sheet_set(roster->sheet, row, column->index, text);
}

static void describe(json_t *lines, const Roster *roster, const Column *column,
                     const json_t *gradebook) {
    const char *source = source_of(gradebook, column);
    long long points = points_of(gradebook, column);
    size_t row = roster->people->len ? g_array_index(roster->people, size_t, 0) : roster->header;
    const char *heading = sheet_text(roster->sheet, roster->header, column->index);
    double scale = scale_of(roster, row, column, points);
    if (column->added)
        add_line(lines,
                 "Added a column for %s, which Canvas will make a new assignment. To fill in an "
                 "existing one, use --column.",
                 source);
    else if (scale != (double)points)
        add_line(lines, "Filled in '%s' with %s, scaled from %lld points to its %g.", heading,
                 source, points, scale);
    else
        add_line(lines, "Filled in '%s' with %s, out of %lld points.", heading, source, points);
}

json_t *fill_roster(Roster *roster, const Class *class, const json_t *gradebook) {
    json_t *lines = json_array();
    const Column *columns = &g_array_index(roster->columns, Column, 0);
    for (guint i = 0; i < roster->columns->len; i++)
        describe(lines, roster, &columns[i], gradebook);
    g_autofree size_t *students = match(roster, class, lines);
    for (size_t row = roster->header; row < roster->sheet->rows->len; row++)
        for (guint i = 0; i < roster->columns->len; i++)
            if (students[row] < SEVERAL)
                fill_cell(roster, row, &columns[i], gradebook,
                          item_at(gradebook, "students", students[row]));
            else if (columns[i].added)
                extend_row(roster, row, &columns[i], gradebook);
    return lines;
}
