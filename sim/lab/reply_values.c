#include "lab/reply_values.h"

/* Applied in order, before the text is split at its blanks. */
static const struct {
    const char *pattern, *by;
} spellings[] = {
    {"\\p{Cf}", ""},                                            /* characters of no width */
    {"[\\p{Pd}−]", "-"},                                        /* any dash */
    {"(?<!\\S)(?:#|//).*", ""},                                 /* a comment */
    {"^\\h*(?:[-*•·◦]|\\d+\\.)\\h+(?=\\S)", ""},                /* a bullet */
    {"(?<![\\w-])(\\d+)\\h*-+\\h*(\\d+)(?![\\w-])", "\\1-\\2"}, /* 92 - 7 */
    {"(?<![\\w,-])(\\d),(\\d{3}),(\\d{3}),(\\d{3}),(\\d{3})-", "\\1\\2\\3\\4\\5-"},
    {"\\[\\s*\\]|\\{\\s*\\}|\\(\\s*\\)", " empty "},
    {"\\bb(?=['\"‘“])(?=.[^\\s,:\\])])", ""},                              /* Python's b'bytes' */
    {"(\\((?:[^()\\n]|(?1))*\\))(*SKIP)(*FAIL)|(?<![^\\s)])\\d+\\)", " "}, /* 1), not (n 1) */
    {"[-=]+>|[.!](?![\\w])|[][(){},;:=|\"'`´′″→、。\\p{Pi}\\p{Pf}\\p{Ps}\\p{Pe}]", " "},
    {"\\?", " ? "},
};

/* Whole words, and the value that they stand for, if any. The longer of two phrases comes first. */
static const struct {
    const char *phrase, *value;
} synonyms[] = {
    {"empty list or set", "empty"},
    {"empty array", "empty"},
    {"empty list", "empty"},
    {"empty set", "empty"},
    {"empty table", "empty"},
    {"空数组", "empty"},
    {"空列表", "empty"},
    {"null", "nil"},
    {"false", "nil"},
    {"no entry", "nothing"},
    {"no entries", "nothing"},
    {"no job", "nothing"},
    {"no jobs", "nothing"},
    {"no message", "nothing"},
    {"no messages", "nothing"},
    {"no value", "nothing"},
    {"none", "nothing"},
    {"空", "nothing"},
    {"无", "nothing"},
    {"没有", "nothing"},
    {"-err", "error"},
    {"错误", "error"},
    {"报错", "error"},
    {"或", "or"},
    {"或者", "or"},
    {"zero", "0"},
    {"one", "1"},
    {"two", "2"},
    {"three", "3"},
    {"four", "4"},
    {"five", "5"},
    {"six", "6"},
    {"seven", "7"},
    {"eight", "8"},
    {"nine", "9"},
    {"ten", "10"},
    {"integer", NULL},
    {"int", NULL},
    {"reply", NULL},
    {"id", NULL},
    {"ids", NULL},
    {"entry", NULL},
    {"entries", NULL},
    {"subscriber", NULL},
    {"subscribers", NULL},
    {"an", NULL},
    {"and", NULL},
    {"then", NULL},
    {"和", NULL},
};

static char *replace(char *text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_assert(regex);
    char *replaced = g_regex_replace(regex, text, -1, 0, by, 0, NULL);
    if (!replaced) return text; /* brackets nested past all reason */
    g_free(text);
    return replaced;
}

static char **split(const char *written) {
    g_autofree char *narrow = g_utf8_normalize(written, -1, G_NORMALIZE_NFKC);
    g_autofree char *text = g_ascii_strdown(narrow, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        text = replace(text, spellings[i].pattern, spellings[i].by);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    char *rest = text;
    for (char *word; (word = strtok_r(rest, " \t\r\n", &rest));) g_strv_builder_add(words, word);
    return g_strv_builder_end(words);
}

char **values_of_reply(const char *reply) {
    g_autofree char *bare = replace(g_strdup(reply), "^([\\d) ]*)\\(integer\\)", "\\1");
    bare = replace(bare, "^([\\d) ]*)\\(empty array\\)", "\\1 empty");
    return split(bare);
}

/* How many of the words the phrase covers: all of its own, or none. */
static size_t match_phrase(char **words, const char *phrase) {
    for (size_t count = 0; words[count] && g_str_has_prefix(phrase, words[count]); count++) {
        phrase += strlen(words[count]);
        if (*phrase == '\0') return count + 1;
        if (*phrase++ != ' ') break;
    }
    return 0;
}

char **values_of_prediction(const char *predicted, char **reply) {
    g_auto(GStrv) words = split(predicted);
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    for (char **word = words; *word;) {
        const char *value = *word;
        size_t taken = 0;
        for (size_t i = 0; !taken && i < G_N_ELEMENTS(synonyms); i++) {
            taken = match_phrase(word, synonyms[i].phrase);
            if (taken && g_strv_contains((const char *const *)reply, word[taken - 1])) taken = 0;
            if (taken) value = synonyms[i].value;
        }
        if (value) g_strv_builder_add(values, value);
        word += MAX(taken, 1);
    }
    return g_strv_builder_end(values);
}
