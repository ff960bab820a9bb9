/* Reading the names of files and labs. */
#include "grade/names.h"

/* Both match as little as they can: what follows is the student's, and may imitate them. */
static const char *const patterns[] = {
    /* zhangwei_LATE_1001_52_13-xclaim.lua, LATE_anon_Xy3_52_a.lua, zhangwei_1001_text.html */
    [PLATFORM_CANVAS] = "^(?J)(?:(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]+)_"
                        "(?:(?<upload>[0-9]+)_)?"
                        "|(?<name>[^/]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)_"
                        "(?:(?<upload>[0-9]+)_|(?=(?:text|link)\\.html$)))(?=[^/]+$)",
    /* Wei Zhang_31_assignsubmission_file/13-xclaim.lua, or with "_" for "/". The default group has
       no number. */
    [PLATFORM_MOODLE] = "^(?<name>[^/]*?)(?:_(?<id>[0-9]*))?_assignsubmission_[a-z]+(?:_?/|_|$)",
};

bool sender_parse(Sender *sender, Platform platform, const char *path) {
    static GRegex *compiled[G_N_ELEMENTS(patterns)];
    if (!compiled[platform])
        compiled[platform] = g_regex_new(patterns[platform], G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(compiled[platform], path, 0, &match)) return false;
    g_autofree char *late = g_match_info_fetch_named(match, "late");
    g_autofree char *upload = g_match_info_fetch_named(match, "upload");
    *sender = (Sender){.platform = platform,
                       .name = g_match_info_fetch_named(match, "name"),
                       .id = g_match_info_fetch_named(match, "id"),
                       .late = late && *late,
                       .upload = upload ? (uint64_t)g_ascii_strtoll(upload, NULL, 10) : 0,
                       .prefix = g_match_info_fetch(match, 0)};
    if (sender->id && !*sender->id) g_clear_pointer(&sender->id, g_free);
    return true;
}

bool sender_is_anonymous(const Sender *sender) {
    return sender->platform == PLATFORM_CANVAS && strcmp(sender->name, "anon") == 0;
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

char *name_letters(const char *text) {
    g_autofree char *words = name_words(text);
    g_auto(GStrv) parts = g_strsplit(words, " ", -1);
    return g_strjoinv("", parts);
}

bool name_words_among(const char *words, const char *among) {
    for (const char *at = words, *next; (next = strchr(at + 1, ' ')); at = next) {
        g_autofree char *word = g_strndup(at, (size_t)(next - at) + 1);
        if (!strstr(among, word)) return false;
    }
    return true;
}

/* What people write before a lab's number. */
static const char *const words_for_lab[] = {" lab", "实验", "實驗"};

static bool fits_in_short(const char *words, const char *lab_words) {
    size_t digits = strspn(lab_words + 1, "0123456789");
    if (digits == 0) return false;
    g_autofree char *number = g_strndup(lab_words, digits + 2);
    for (size_t i = 0; i < G_N_ELEMENTS(words_for_lab); i++) {
        g_autofree char *phrase = g_strconcat(words_for_lab[i], number, NULL);
        if (strstr(words, phrase)) return true;
    }
    /* A system adds "Copy", "副本" or "(2)" after a name; Google Drive, "Copy of" before it. */
    if (g_str_has_prefix(words, " copy of ")) words += strlen(" copy of");
    const char *rest = lab_words + 1 + digits;
    return g_str_has_prefix(words, number) || (rest[1] && strstr(words, rest));
}

Fit name_fit(const char *text, const char *lab_name) {
    g_autofree char *words = name_words(text);
    g_autofree char *lab_words = name_words(lab_name);
    if (lab_words[1] && strstr(words, lab_words)) return FIT_WHOLE;
    return fits_in_short(words, lab_words) ? FIT_SHORT : FIT_NONE;
}

bool name_is_only_lab(const char *text, const char *lab_name, const char *title) {
    g_autoptr(GString) allowed = g_string_new(NULL);
    g_string_printf(allowed, "streamlab %s %s", lab_name, title);
    for (size_t i = 0; i < G_N_ELEMENTS(words_for_lab); i++)
        g_string_append_printf(allowed, " %s", words_for_lab[i]);
    g_autofree char *among = name_words(allowed->str);
    g_autofree char *words = name_words(text);
    return name_fit(text, lab_name) != FIT_NONE && name_words_among(words, among);
}

char *name_without_copy_number(const char *stem) {
    static GRegex *number;
    if (!number) number = g_regex_new("(-[0-9]{1,2}| ?\\([0-9]{1,2}\\))+$", 0, 0, NULL);
    return g_regex_replace_literal(number, stem, -1, 0, "", 0, NULL);
}
