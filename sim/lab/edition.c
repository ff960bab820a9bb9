#include "lab/edition.h"

#include "base/file.h"

char *edition_write(guint hints) {
    GString *text = g_string_new(NULL);
    say_to(text, "# This is the students' edition of the lab, made by 'streamlab pack'.\n");
    g_string_append_printf(text, "[pack]\nhints=%u\n", hints);
    return g_string_free(text, FALSE);
}

bool edition_read(Lab *lab, GError **error) {
    if (!(lab->is_packed = file_is_in(lab->folder, EDITION_FILE))) return true;
    g_autoptr(Source) source = lab_read(lab, EDITION_FILE, error);
    if (!source) return false;
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_autoptr(GError) parse_error = NULL;
    guint64 hints = 0;
    if (g_key_file_load_from_data(keys, source->text, source->length, G_KEY_FILE_NONE,
                                  &parse_error))
        hints = g_key_file_get_uint64(keys, "pack", "hints", &parse_error);
    if (parse_error)
        return fail_at(error, STATUS_BROKEN, source, 0,
                       "this file is damaged. Get a new copy of the course.");
    for (guint count = g_strv_length(lab->hints); count > hints; count--)
        g_clear_pointer(&lab->hints[count - 1], g_free);
    return true;
}
