/* Faults as people write them:  KIND [ACTOR] WHEN [AMOUNT] [: COMMAND]  */
#include "world/fault.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/words.h"

static const char *const kind_names[FAULT_KINDS + 1] = {
    "crash", "pause", "stop",     "slow", "fail",   "lose-request", "lose-reply",
    "clock", "kill",  "powercut", "do",   "freeze", "poison"};

/* The word that brings in a kind's duration. */
static const char *const amount_words[FAULT_KINDS] = {[FAULT_CRASH] = "restart",
                                                      [FAULT_PAUSE] = "for",
                                                      [FAULT_SLOW] = "for",
                                                      [FAULT_CLOCK] = "by",
                                                      [FAULT_FREEZE] = "for"};

static const char *const anchor_names[] = {"before", "during", "after", "at", NULL};

const char *fault_kind_name(FaultKind kind) {
    return kind_names[kind];
}

typedef struct {
    Words words;
    size_t next;
} Reader;

static Str peek(const Reader *reader) {
    return reader->next < reader->words.count ? reader->words.items[reader->next] : STR("");
}

static Str take(Reader *reader) {
    Str word = peek(reader);
    reader->next++;
    return word;
}

static int index_in(const char *const *names, Str word) {
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == word.length &&
            !g_ascii_strncasecmp(names[i], word.data, word.length))
            return i;
    return -1;
}

static bool accept(Reader *reader, const char *keyword) {
    bool found = keyword && index_in((const char *[]){keyword, NULL}, peek(reader)) == 0;
    reader->next += found;
    return found;
}

static const char *intern(Str word) {
    g_autofree char *text = g_strndup(word.data, word.length);
    return g_intern_string(text);
}

static const char *read_anchor(Reader *reader, Fault *fault) {
    if (index_in(anchor_names, peek(reader)) < 0) fault->actor = intern(take(reader));
    int anchor = index_in(anchor_names, take(reader));
    if (anchor < 0) return "say when: before, during or after an action, or at a time";
    fault->anchor = (Anchor)anchor;
    if (fault->anchor != ANCHOR_TIME) {
        fault->action = intern(take(reader));
        reader->next += str_to_int(peek(reader), &fault->nth);
    } else if (accept(reader, "step")) {
        fault->anchor = ANCHOR_STEP;
        if (!str_to_int(take(reader), &fault->nth)) return "'at step' needs a number";
    } else if (!text_to_duration(take(reader), &fault->nth)) {
        return "'at' needs a time, such as 1500ms or 2s";
    }
    return NULL;
}

static const char *read_rest(Reader *reader, Fault *fault) {
    const char *problem = NULL;
    if (fault->kind != FAULT_POISON)
        problem = read_anchor(reader, fault);
    else if (!accept(reader, "job") || !str_to_int(take(reader), &fault->nth))
        problem = "write it as 'poison job 3'";
    if (problem) return problem;

    if (accept(reader, amount_words[fault->kind]) && !text_to_duration(take(reader), &fault->ms))
        return "it needs a duration, such as 300ms or 5s";
    if (reader->next < reader->words.count) return "there are words left over at the end";
    return fault_problem(fault);
}

bool fault_parse(Str text, Fault *fault, GError **error) {
    *fault = (Fault){.actor = "", .action = "", .command = "", .nth = 1};
    const char *colon = memchr(text.data, ':', text.length);
    Str head = {text.data, colon ? (size_t)(colon - text.data) : text.length};
    if (colon) fault->command = intern(text_trim((Str){colon + 1, text.length - head.length - 1}));

    Reader reader = {0};
    g_autofree char *unknown = NULL;
    const char *problem = words_split(&reader.words, head, true);
    int kind = problem ? -1 : index_in(kind_names, take(&reader));
    if (kind >= 0) {
        fault->kind = (FaultKind)kind;
        fault->ms = kind == FAULT_CRASH ? -1 : 0;
        problem = read_rest(&reader, fault);
    } else if (!problem) {
        g_autofree char *kinds = g_strjoinv(", ", (char **)kind_names);
        unknown = g_strconcat("it must start with one of ", kinds, NULL);
        problem = unknown;
    }
    words_clear(&reader.words);
    return !problem || status_fail(error, STATUS_USAGE, "'%.*s' is not a fault: %s.",
                                   (int)MIN(text.length, 200), text.data, problem);
}

static const char *anchor_problem(const Fault *fault) {
    bool on_action = fault->anchor <= ANCHOR_AFTER;
    if (fault->nth < on_action || fault->nth > LIMIT_DURATION_MS)
        return "its number is out of range";
    if (fault->kind == FAULT_POISON) return NULL;
    if (on_action && !*fault->action) return "name the action, such as XACK, effect or delivery";
    if (fault_spoils_action(fault->kind) && fault->anchor != ANCHOR_DURING)
        return "this kind happens 'during' an action";
    if (!g_ascii_strcasecmp(fault->action, "delivery") && fault->anchor != ANCHOR_AFTER)
        return "a delivery is known only 'after' it";
    if (fault->kind <= FAULT_STOP && fault->anchor == ANCHOR_TIME && !*fault->actor)
        return "name the actor";
    return NULL;
}

const char *fault_problem(const Fault *fault) {
    if (fault->kind >= FAULT_KINDS || fault->anchor >= ANCHOR_KINDS) return "its kind is unknown";
    if ((fault->kind == FAULT_DO) != (*fault->command != '\0'))
        return "'do', and nothing else, ends in a colon and a command";
    if (fault->ms < -LIMIT_DURATION_MS || fault->ms > LIMIT_DURATION_MS) return "it lasts too long";
    if (fault->kind == FAULT_CLOCK && fault->ms == 0) return "say how far, as in 'by -5s'";
    if (fault->kind == FAULT_CRASH && fault->ms < -1) return "it cannot restart before it crashes";
    if (!g_strcmp0(amount_words[fault->kind], "for") && fault->ms <= 0)
        return "say how long, as in 'for 5s'";
    return anchor_problem(fault);
}

void fault_append(GString *out, const Fault *fault) {
    g_string_append(out, kind_names[fault->kind]);
    if (*fault->actor) text_append_word(g_string_append_c(out, ' '), str_of(fault->actor));
    if (fault->kind == FAULT_POISON || fault->anchor == ANCHOR_STEP) {
        g_string_append_printf(out, " %s %" G_GINT64_FORMAT,
                               fault->kind == FAULT_POISON ? "job" : "at step", fault->nth);
    } else if (fault->anchor == ANCHOR_TIME) {
        text_append_duration(g_string_append(out, " at "), fault->nth);
    } else {
        g_string_append_printf(out, " %s ", anchor_names[fault->anchor]);
        text_append_word(out, str_of(fault->action));
        g_string_append_printf(out, " %" G_GINT64_FORMAT, fault->nth);
    }
    if (amount_words[fault->kind] && !(fault->kind == FAULT_CRASH && fault->ms < 0)) {
        g_string_append_printf(out, " %s ", amount_words[fault->kind]);
        text_append_duration(out, fault->ms);
    }
    if (*fault->command) text_append_safe(g_string_append(out, ": "), str_of(fault->command));
}

Schedule *schedule_new(uint64_t seed) {
    Schedule *schedule = g_new(Schedule, 1);
    *schedule = (Schedule){.seed = seed, .faults = g_array_new(FALSE, FALSE, sizeof(Fault))};
    return schedule;
}

Schedule *schedule_copy(const Schedule *schedule) {
    Schedule *copy = g_memdup2(schedule, sizeof *schedule);
    copy->faults = g_array_new(FALSE, FALSE, sizeof(Fault));
    g_array_append_vals(copy->faults, schedule->faults->data, schedule->faults->len);
    return copy;
}

void schedule_free(Schedule *schedule) {
    if (!schedule) return;
    g_array_unref(schedule->faults);
    g_free(schedule);
}
