#include "grade/labels.h"

#include "grade/names.h"

enum { FOLDER_NAME_BYTES = 80 };

/* `name`, or if that is taken in any case, `name` with the first free number. */
static char *claim_name(GHashTable *taken, const char *name) {
    char *free_name = g_strdup(name);
    for (int n = 2; !g_hash_table_add(taken, g_utf8_casefold(free_name, -1)); n++) {
        g_free(free_name);
        free_name = g_strdup_printf("%s-%d", name, n);
    }
    return free_name;
}

static char *folder_for(const char *label) {
    GString *folder = g_string_new(NULL);
    bool gap = false;
    for (const char *at = label; *at && folder->len < FOLDER_NAME_BYTES;
         at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool kept = g_unichar_isalnum(c) || g_unichar_ismark(c) || c == '_';
        if (kept && gap && folder->len) g_string_append_c(folder, '-');
        if (kept) g_string_append_unichar(folder, c);
        gap = !kept;
    }
    if (!folder->len) g_string_append(folder, "student");
    return g_string_free(folder, FALSE);
}

void labels_give(Gradebook *book) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < book->students->len; i++) {
        const Student *student = student_at(book, i);
        char *name = student->sender.name;
        if (!g_hash_table_add(seen, name) || sender_is_anonymous(&student->sender) || !*name)
            g_hash_table_add(shared, name);
        if (student->folder) g_hash_table_add(folders, g_utf8_casefold(student->folder, -1));
    }
    for (guint i = 0; i < book->students->len; i++) {
        Student *student = student_at(book, i);
        if (student->label) continue;
        const char *name = student->sender.name;
        const char *mark = student->sender.id ? student->sender.id : student->sender.prefix;
        bool marked = g_hash_table_contains(shared, name) && strcmp(name, mark) != 0;
        student->label =
            marked ? g_strdup_printf("%s%s(%s)", name, *name ? " " : "", mark) : g_strdup(name);
        g_autofree char *folder = folder_for(student->label);
        student->folder = claim_name(folders, folder);
    }
}
