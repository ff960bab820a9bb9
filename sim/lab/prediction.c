#include "lab/prediction.h"

#include "base/limits.h"
#include "lab/reply_values.h"
#include "model/id.h"

typedef struct {
    char **values; /* the reply's */
    bool is_error, has_entries;
    char **fields;
} Expected;

static bool same_values(char **a, char **b) {
    return g_strv_equal((const char *const *)a, (const char *const *)b);
}

static bool has_value(char **values, const char *value) {
    return g_strv_contains((const char *const *)values, value);
}

static bool is_id(const char *value) {
    StreamId id;
    return strchr(value, '-') && id_parse(str_of(value), 0, &id);
}

/* Nobody can be asked for an error's wording: that it is one is enough, or its code. A reason may
 * follow, but a second reply may not, as in "error or 92-7". */
static bool foresees_error(char **said, char **reply) {
    bool is_error = !strcmp(said[0], "error") || !strcmp(said[0], "err");
    if (!is_error && g_strcmp0(said[0], reply[1]) != 0) return false;
    char **next = said + 1;
    if (*next && (!strcmp(*next, "or") || !strcmp(*next, "/"))) return false;
    return !*next || next[1] || !(g_ascii_isdigit(**next) || has_value(next, "nil"));
}

/* Of a read, the key and any of the fields may be left out, but no ID. */
static bool lists_the_entries(char **said, char **reply) {
    bool has_entry = false;
    for (; *reply; reply++) {
        bool is_needed = is_id(*reply) || (!has_entry && !reply[1]); /* "nil" or "empty" */
        has_entry |= is_needed;
        if (!g_strcmp0(*said, *reply))
            said++;
        else if (is_needed)
            return false;
    }
    return *said == NULL;
}

/* The values that were asked for, in order, each with or without its name. */
static bool gives_the_fields(char **said, char **reply, char **fields) {
    for (; reply[0] && reply[1]; reply++) {
        if (!has_value(fields, *reply)) continue;
        if (!g_strcmp0(*said, *reply)) said++;
        if (g_strcmp0(*said, *++reply) != 0) return false;
        said++;
    }
    return *said == NULL;
}

/* "job 77" for "job77". */
static bool splits_the_value(char **said, char **reply) {
    if (g_strv_length(reply) != 1 || g_strv_length(said) != 2) return false;
    g_autofree char *joined = g_strconcat(said[0], said[1], NULL);
    return g_ascii_isalpha(*said[0]) && g_ascii_isdigit(*said[1]) && !strcmp(joined, reply[0]);
}

static bool is_right(char **said, const Expected *expected) {
    char **reply = expected->values;
    if (same_values(said, reply)) return true;
    if (!said[0]) return false;
    if (expected->is_error) return foresees_error(said, reply);
    if (expected->fields) return gives_the_fields(said, reply, expected->fields);
    return expected->has_entries ? lists_the_entries(said, reply) : splits_the_value(said, reply);
}

/* A copy in which one value has become another, or with NULL is left out. */
static char **with_value(char **values, const char *old, const char *new) {
    g_autoptr(GStrvBuilder) copy = g_strv_builder_new();
    for (; *values; values++) {
        const char *value = strcmp(*values, old) == 0 ? new : *values;
        if (value) g_strv_builder_add(copy, value);
    }
    return g_strv_builder_end(copy);
}

static bool is_right_if_nothing_means(const char *meaning, char **said, const Expected *expected) {
    g_auto(GStrv) reworded = with_value(said, "nothing", meaning);
    return is_right(reworded, expected);
}

PredictionMark prediction_mark(const char *predicted, const char *reply, Str command,
                               char **fields) {
    /* No way of writing the reply is this long, and normalising is slow on huge texts. */
    if (strlen(predicted) > 4 * strlen(reply) + 4 * KIB) return PREDICTION_WRONG;
    g_auto(GStrv) values = values_of_reply(reply);
    Expected expected = {values, g_str_has_prefix(reply, "(error)"),
                         str_is(command, "XRANGE") || str_is(command, "XREVRANGE") ||
                             str_is(command, "XREAD") || str_is(command, "XREADGROUP"),
                         fields};
    g_auto(GStrv) written = values_of_prediction(predicted, values);
    g_auto(GStrv) said = with_value(written, "?", NULL);
    if (same_values(written, values) || is_right(said, &expected)) return PREDICTION_RIGHT;
    if (!said[0] || (has_value(written, "?") && g_strv_length(said) < g_strv_length(values)))
        return PREDICTION_MISSING;
    /* In place of one value, nothing can only be nil. In place of a list, it can be either. */
    if (is_right_if_nothing_means("nil", said, &expected))
        return expected.has_entries ? PREDICTION_UNCLEAR : PREDICTION_RIGHT;
    return is_right_if_nothing_means("empty", said, &expected) ? PREDICTION_UNCLEAR
                                                               : PREDICTION_WRONG;
}

char *prediction_respell(const char *predicted, const char *reply) {
    g_auto(GStrv) said = g_strsplit(predicted, "\n", -1);
    g_auto(GStrv) meant = g_strsplit(reply, "\n", -1);
    for (size_t i = 0; said[i] && meant[i]; i++) {
        if (prediction_mark(said[i], meant[i], STR(""), NULL) != PREDICTION_RIGHT) continue;
        g_free(said[i]);
        said[i] = g_strdup(meant[i]);
    }
    return g_strjoinv("\n", said);
}
