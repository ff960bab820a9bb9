#include "lab/guess.h"

#include "base/limits.h"
#include "model/id.h"

#define NOISE "(?<![^\\s)])\\d+\\)|\\binteger\\b|(?<!\\S)#.*|[][(){},\"'`“”‘’、]"
#define EMPTY "\\[\\s*\\]|\\{\\s*\\}|\\b(?:an )?empty (?:array|list or set|list|set|table)\\b"
#define NIL "\\b(?:nil|null|false)(?: reply)?\\b"
#define NOTHING "(?i)\\b(?:nothing|none|no (?:entry|entries|jobs?|messages?|value)|空|无|没有)\\b"

static char *replace(char *text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    char *replaced = g_regex_replace_literal(regex, text, -1, 0, by, 0, NULL);
    g_free(text);
    return replaced;
}

/* The values of a text, and in `open` whether a "?" still stands among them. */
static char **values_of(const char *written, bool *open) {
    g_autofree char *narrow = g_utf8_normalize(written, -1, G_NORMALIZE_NFKC);
    g_autofree char *text = replace(g_ascii_strdown(narrow, -1), EMPTY, " empty ");
    text = replace(replace(text, NIL, "nil"), NOISE, " ");
    if (open) *open = strchr(text, '?') != NULL;
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    char *rest = text;
    for (char *value; (value = strtok_r(rest, " \t\n?", &rest));) g_strv_builder_add(values, value);
    return g_strv_builder_end(values);
}

static bool same_values(char **a, char **b) {
    return g_strv_equal((const char *const *)a, (const char *const *)b);
}

/* Nobody can be asked for an error's wording: that it is one is enough, or its code. */
static bool foresees_error(char **predicted, char **reply) {
    return !strcmp(predicted[0], "error") || !g_strcmp0(predicted[0], reply[1]);
}

static bool lists_the_ids(char **predicted, char **reply) {
    if (same_values(predicted, (char *[]){"empty", NULL}))
        return g_strv_length(reply) == 2 && !strcmp(reply[1], "empty"); /* after the key */
    for (StreamId id; *reply; reply++) {
        if (!strchr(*reply, '-') || !id_parse(str_of(*reply), 0, &id)) continue;
        if (g_strcmp0(*predicted, *reply) != 0) return false;
        predicted++;
    }
    return *predicted == NULL;
}

static Guess compare(const char *predicted, const char *reply, bool reads_entries) {
    bool open = false;
    g_auto(GStrv) said = values_of(predicted, &open);
    g_auto(GStrv) meant = values_of(reply, NULL);
    if (same_values(said, meant)) return GUESS_RIGHT;
    if (!said[0]) return GUESS_MISSING;
    if (g_str_has_prefix(reply, "(error)") ? foresees_error(said, meant)
                                           : reads_entries && lists_the_ids(said, meant))
        return GUESS_RIGHT;
    return open && g_strv_length(said) < g_strv_length(meant) ? GUESS_MISSING : GUESS_WRONG;
}

static bool is_right_if_nothing_means(const char *meaning, const char *predicted, const char *reply,
                                      bool reads_entries) {
    g_autofree char *reworded = replace(g_strdup(predicted), NOTHING, meaning);
    return compare(reworded, reply, reads_entries) == GUESS_RIGHT;
}

Guess guess_judge(const char *predicted, const char *reply, Str command) {
    /* No way of writing the reply is this long, and normalising is slow on huge texts. */
    if (strlen(predicted) > 4 * strlen(reply) + 4 * KIB) return GUESS_WRONG;
    bool reads_entries = str_is(command, "XRANGE") || str_is(command, "XREVRANGE") ||
                         str_is(command, "XREAD") || str_is(command, "XREADGROUP");
    Guess guess = compare(predicted, reply, reads_entries);
    if (guess != GUESS_WRONG) return guess;
    /* In place of one value, nothing can only be nil. In place of a list, it can be either. */
    if (is_right_if_nothing_means("nil", predicted, reply, reads_entries))
        return reads_entries ? GUESS_UNCLEAR : GUESS_RIGHT;
    return is_right_if_nothing_means("empty", predicted, reply, reads_entries) ? GUESS_UNCLEAR
                                                                               : GUESS_WRONG;
}

char *guess_respell(const char *predicted, const char *reply) {
    g_auto(GStrv) said = g_strsplit(predicted, "\n", -1);
    g_auto(GStrv) meant = g_strsplit(reply, "\n", -1);
    for (size_t i = 0; said[i] && meant[i]; i++) {
        if (guess_judge(said[i], meant[i], STR("")) != GUESS_RIGHT) continue;
        g_free(said[i]);
        said[i] = g_strdup(meant[i]);
    }
    return g_strjoinv("\n", said);
}
