/* Reading the names of files and labs. */
#include "grade/names.h"

#include <glib.h>
#include <string.h>

/* Both match as little as they can: what follows is the student's, and may imitate them. */
static const char *const patterns[] = {
    /* zhangwei_LATE_1001_52_13-xclaim.lua, LATE_anon_Xy3_52_a.lua, zhangwei_1001_text.html */
    [PLATFORM_CANVAS] = "^(?J)(?:(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]+)_"
                        "(?:(?<upload>[0-9]+)_)?"
                        "|(?<name>[^/]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)_"
                        "(?:(?<upload>[0-9]+)_|(?=(?:text|link)\\.html$)))(?=[^/]+$)",
    /* Wei Zhang_31_assignsubmission_file/13-xclaim.lua, or with "_" for "/" */
    [PLATFORM_MOODLE] = "^(?<name>[^/]*?)_(?<id>[0-9]+)_assignsubmission_[a-z]+(?:_?/|_|$)",
};

bool sender_parse(Sender *sender, Platform platform, const char *path) {
    static GRegex *compiled[G_N_ELEMENTS(patterns)];
    if (!compiled[platform])
        compiled[platform] = g_regex_new(patterns[platform], G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(compiled[platform], path, 0, &match)) return false;
    g_autofree char *whole = g_match_info_fetch(match, 0);
    g_autofree char *late = g_match_info_fetch_named(match, "late");
    g_autofree char *upload = g_match_info_fetch_named(match, "upload");
    *sender = (Sender){.platform = platform,
                       .name = g_match_info_fetch_named(match, "name"),
                       .id = g_match_info_fetch_named(match, "id"),
                       .late = late && *late,
                       .upload = upload ? g_ascii_strtoull(upload, NULL, 10) : 0,
                       .length = strlen(whole)};
    return true;
}

void sender_clear(Sender *sender) {
    g_clear_pointer(&sender->name, g_free);
    g_clear_pointer(&sender->id, g_free);
}

char *name_words(const char *text) {
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    g_autofree char *folded = g_utf8_casefold(composed, -1);
    GString *words = g_string_new(" ");
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        bool kept = g_unichar_isalnum(c) || g_unichar_ismark(c);
        char last = words->str[words->len - 1];
        if (last != ' ' && (!kept || g_ascii_isdigit(*at) != g_ascii_isdigit(last)))
            g_string_append_c(words, last = ' ');
        bool leading_zero = c == '0' && last == ' ' && g_ascii_isdigit(at[1]);
        if (kept && !leading_zero) g_string_append_unichar(words, c);
    }
    if (words->str[words->len - 1] != ' ') g_string_append_c(words, ' ');
    return g_string_free(words, FALSE);
}

static bool fits_loosely(const char *words, const char *lab_words) {
    size_t digits = strspn(lab_words + 1, "0123456789");
    if (digits == 0) return false;
    g_autofree char *number = g_strndup(lab_words, digits + 2);
    g_autofree char *english = g_strconcat(" lab", number, NULL);
    g_autofree char *chinese = g_strconcat("实验", number, NULL);
    return !strcmp(words, number) || !strcmp(words, lab_words + 1 + digits) ||
           strstr(words, english) || strstr(words, chinese);
}

Fit name_fit(const char *text, const char *lab_name, uint64_t *copy) {
    g_autofree char *words = name_words(text);
    g_autofree char *lab_words = name_words(lab_name);
    if (copy) *copy = 0;
    if (g_str_has_prefix(words, lab_words)) {
        char *rest = g_strchomp(words + strlen(lab_words));
        if (!*rest || g_ascii_string_to_unsigned(rest, 10, 0, 999, copy, NULL)) return FIT_EXACT;
    }
    if (strstr(words, lab_words)) return FIT_WITHIN;
    return fits_loosely(words, lab_words) ? FIT_LOOSE : FIT_NONE;
}
