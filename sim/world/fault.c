/* Faults as people write them:  KIND [ACTOR] WHEN [times N] [AMOUNT] [: COMMAND]  */
#include "world/fault.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/words.h"

/* What a kind's duration means, and so which word brings it in. */
typedef enum { AMOUNT_NONE, AMOUNT_DOWNTIME, AMOUNT_LENGTH, AMOUNT_SHIFT } Amount;
static const char *const amount_words[] = {NULL, "restart", "for", "by"};

static const struct {
    const char *name;
    Befalls befalls;
    Amount amount;
    bool has_command;
} kinds[FAULT_KINDS] = {
    [FAULT_CRASH] = {"crash", BEFALLS_ACTOR, .amount = AMOUNT_DOWNTIME},
    [FAULT_PAUSE] = {"pause", BEFALLS_ACTOR, .amount = AMOUNT_LENGTH},
    [FAULT_STOP] = {"stop", .befalls = BEFALLS_ACTOR},
    [FAULT_SLOW] = {"slow", BEFALLS_ACTION, .amount = AMOUNT_LENGTH},
    [FAULT_FAIL] = {"fail", .befalls = BEFALLS_SERVICE},
    [FAULT_LOSE_REQUEST] = {"lose-request", .befalls = BEFALLS_COMMAND},
    [FAULT_LOSE_REPLY] = {"lose-reply", .befalls = BEFALLS_COMMAND},
    [FAULT_CLOCK] = {"clock", BEFALLS_WORLD, .amount = AMOUNT_SHIFT},
    [FAULT_KILL] = {"kill", .befalls = BEFALLS_WORLD},
    [FAULT_POWERCUT] = {"powercut", .befalls = BEFALLS_WORLD},
    [FAULT_DO] = {"do", BEFALLS_WORLD, .has_command = true},
    [FAULT_FREEZE] = {"freeze", BEFALLS_WORLD, .amount = AMOUNT_LENGTH},
    [FAULT_POISON] = {"poison", .befalls = BEFALLS_WORLD},
    [FAULT_CUE] = {"cue", BEFALLS_WORLD, .has_command = true},
    [FAULT_FAILOVER] = {"failover", .befalls = BEFALLS_WORLD},
    [FAULT_HOLD_REPLICA] = {"hold-replica", BEFALLS_WORLD, .amount = AMOUNT_LENGTH},
};

static const char *const anchor_names[] = {"before", "during", "after", "at", NULL};

const char *fault_kind_name(FaultKind kind) {
    return kinds[kind].name;
}

Befalls fault_befalls(FaultKind kind) {
    return kinds[kind].befalls;
}

bool fault_has_command(FaultKind kind) {
    return kinds[kind].has_command;
}

typedef struct {
    Words words;
    size_t next;
} FaultParser;

static Str peek(const FaultParser *parser) {
    return parser->next < parser->words.count ? parser->words.items[parser->next] : STR("");
}

static Str take(FaultParser *parser) {
    Str word = peek(parser);
    parser->next++;
    return word;
}

static int index_in(const char *const *names, Str word) {
    for (int i = 0; names[i]; i++)
        if (strlen(names[i]) == word.length &&
            !g_ascii_strncasecmp(names[i], word.data, word.length))
            return i;
    return -1;
}

static bool accept(FaultParser *parser, const char *keyword) {
    bool found = keyword && index_in((const char *[]){keyword, NULL}, peek(parser)) == 0;
    parser->next += found;
    return found;
}

static const char *intern(Str word) {
    g_autofree char *text = g_strndup(word.data, word.length);
    return g_intern_string(text);
}

/* These return what is wrong, or NULL. */
static const char *read_anchor(FaultParser *parser, Fault *fault) {
    if (index_in(anchor_names, peek(parser)) < 0) fault->actor = intern(take(parser));
    int anchor = index_in(anchor_names, take(parser));
    if (anchor < 0) return SENTENCE("say when: before, during or after an action, or at a time");
    fault->anchor = (Anchor)anchor;
    if (fault->anchor != ANCHOR_TIME) {
        fault->action = intern(take(parser));
        parser->next += str_to_int(peek(parser), &fault->nth);
    } else if (accept(parser, "step")) {
        fault->anchor = ANCHOR_STEP;
        if (!str_to_int(take(parser), &fault->nth)) return SENTENCE("'at step' needs a number");
    } else if (!text_to_duration(take(parser), &fault->nth)) {
        return SENTENCE("'at' needs a time, such as 1500ms or 2s");
    }
    return NULL;
}

static const char *read_rest(FaultParser *parser, Fault *fault) {
    const char *problem = NULL;
    if (fault->kind != FAULT_POISON)
        problem = read_anchor(parser, fault);
    else if (!accept(parser, "job") || !str_to_int(take(parser), &fault->nth))
        problem = SENTENCE("write it as 'poison job 3'");
    if (problem) return problem;

    int64_t times = 1;
    if (accept(parser, "times") && !(str_to_int(take(parser), &times) && times > 0))
        return SENTENCE("'times' needs a number, from 1");
    fault->repeats = times - 1;
    if (accept(parser, amount_words[kinds[fault->kind].amount]) &&
        !text_to_duration(take(parser), &fault->ms))
        return SENTENCE("it needs a duration, such as 300ms or 5s");
    if (parser->next < parser->words.count) return SENTENCE("there are words left over at the end");
    return fault_problem(fault);
}

/* A replay token holds names and commands as UTF-8 with no NUL, and a command is printed as it is.
 */
static const char *text_problem(const Words *words, Str command) {
    for (size_t i = 0; i < words->count; i++)
        if (!g_utf8_validate_len(words->items[i].data, words->items[i].length, NULL))
            return SENTENCE("a name in it is not text");
    g_autoptr(GString) printed = g_string_new(NULL);
    text_append_safe(printed, command);
    if (str_equal(command, str_of_buffer(printed))) return NULL;
    return SENTENCE("its command has a character that cannot be shown. Write that in quotes, as in "
                    "\"\\x00\"");
}

/* Reads the text up to `end`; if a colon stands there, the rest is the command. */
static const char *read_up_to(Str text, size_t end, Fault *fault) {
    *fault = (Fault){.actor = "", .action = "", .command = "", .nth = 1};
    Str command =
        end < text.length ? text_trim((Str){text.data + end + 1, text.length - end - 1}) : STR("");
    /* What is interned is never freed, so the command waits until this reading has proved right.
     * Until then, any text says that there is one. */
    fault->command = command.length && command.data[0] ? "to come" : "";
    FaultParser parser = {0};
    const char *problem = words_split(&parser.words, (Str){text.data, end}, true);
    while (fault->kind < FAULT_KINDS && !accept(&parser, kinds[fault->kind].name)) fault->kind++;
    fault->ms = fault->kind == FAULT_CRASH ? -1 : 0;
    if (!problem)
        problem = fault->kind < FAULT_KINDS ? read_rest(&parser, fault)
                                            : SENTENCE("it must start with one of {kinds}");
    if (!problem) problem = text_problem(&parser.words, command);
    fault->command = problem ? "" : intern(command);
    words_clear(&parser.words);
    return problem;
}

/* An actor's name can have colons too, so each colon is tried as the start of the command, and
 * then none. If no reading is a fault, the problem is that of the likeliest: "do at 1s: PING" has
 * its command after the first colon that a blank follows. */
static const char *read_fault(Str text, Fault *fault) {
    enum { LONGEST_HEAD = 1000 };
    const char *likeliest = NULL;
    for (size_t end = 0; end < MIN(text.length, LONGEST_HEAD); end++) {
        if (text.data[end] != ':') continue;
        const char *problem = read_up_to(text, end, fault);
        if (!problem) return NULL;
        if (!likeliest && end + 1 < text.length && text.data[end + 1] == ' ') likeliest = problem;
    }
    const char *problem = read_up_to(text, text.length, fault);
    return problem && likeliest ? likeliest : problem;
}

bool fault_parse(Str text, Fault *fault, GError **error) {
    const char *problem = read_fault(text, fault);
    if (!problem) return true;
    const char *names[FAULT_KINDS + 1] = {NULL};
    for (size_t i = 0; i < FAULT_KINDS; i++) names[i] = kinds[i].name;
    g_autofree char *list = g_strjoinv(say_between_items(), (char **)names);
    g_autofree char *cause = say(problem, PLACE(kinds, list));
    text.length = MIN(text.length, 200);
    return fail_with(error, STATUS_USAGE, "'{text}' is not a fault: {cause}.", PLACE(text, text),
                     PLACE(cause, cause));
}

static const char *anchor_problem(const Fault *fault) {
    bool on_action = anchor_is_action(fault->anchor);
    if (fault->nth < on_action || fault->nth > LIMIT_DURATION_MS || fault->repeats < 0 ||
        fault->repeats >= (on_action ? LIMIT_FAULTS : 1))
        return SENTENCE("its number is out of range");
    if (fault->kind == FAULT_POISON) return NULL;
    if (on_action && !*fault->action)
        return SENTENCE("name the action, such as XACK, effect or delivery");
    if (fault_spoils_action(fault->kind) && fault->anchor != ANCHOR_DURING)
        return SENTENCE("this kind happens 'during' an action");
    if (!g_ascii_strcasecmp(fault->action, "delivery") && fault->anchor != ANCHOR_AFTER)
        return SENTENCE("a delivery is known only 'after' it");
    if (fault_befalls(fault->kind) == BEFALLS_ACTOR && fault->anchor == ANCHOR_TIME &&
        !*fault->actor)
        return SENTENCE("name the actor");
    return NULL;
}

const char *fault_problem(const Fault *fault) {
    if (fault->kind >= FAULT_KINDS || fault->anchor >= ANCHOR_KINDS)
        return SENTENCE("its kind is unknown");
    if (fault_has_command(fault->kind) != (*fault->command != '\0'))
        return SENTENCE("'do' ends in a colon and a command, 'cue' in a colon and a name, and "
                        "nothing else has a colon");
    if (fault->ms < -LIMIT_DURATION_MS || fault->ms > LIMIT_DURATION_MS)
        return SENTENCE("it lasts too long");
    Amount amount = kinds[fault->kind].amount;
    if (amount == AMOUNT_SHIFT && fault->ms == 0) return SENTENCE("say how far, as in 'by -5s'");
    if (amount == AMOUNT_DOWNTIME && fault->ms < -1)
        return SENTENCE("it cannot restart before it crashes");
    if (amount == AMOUNT_LENGTH && fault->ms <= 0) return SENTENCE("say how long, as in 'for 5s'");
    return anchor_problem(fault);
}

/* Out of quotes, a colon in a name could be read as the start of the command. */
static void append_name(GString *out, const Fault *fault, const char *name) {
    bool has_colon = *fault->command && strchr(name, ':');
    (has_colon ? text_append_quoted : text_append_word)(out, str_of(name));
}

void fault_append(GString *out, const Fault *fault) {
    g_string_append(out, kinds[fault->kind].name);
    if (*fault->actor) append_name(g_string_append_c(out, ' '), fault, fault->actor);
    if (fault->kind == FAULT_POISON || fault->anchor == ANCHOR_STEP) {
        g_string_append_printf(out, " %s %" G_GINT64_FORMAT,
                               fault->kind == FAULT_POISON ? "job" : "at step", fault->nth);
    } else if (fault->anchor == ANCHOR_TIME) {
        text_append_duration(g_string_append(out, " at "), fault->nth);
    } else {
        g_string_append_printf(out, " %s ", anchor_names[fault->anchor]);
        append_name(out, fault, fault->action);
        g_string_append_printf(out, " %" G_GINT64_FORMAT, fault->nth);
    }
    if (fault->repeats) g_string_append_printf(out, " times %" G_GINT64_FORMAT, fault->repeats + 1);
    Amount amount = kinds[fault->kind].amount;
    if (amount != AMOUNT_NONE && !(amount == AMOUNT_DOWNTIME && fault->ms < 0)) {
        g_string_append_printf(out, " %s ", amount_words[amount]);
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
    copy->values = json_copy(schedule->values);
    return copy;
}

void schedule_free(Schedule *schedule) {
    if (!schedule) return;
    g_array_unref(schedule->faults);
    json_decref(schedule->values);
    g_free(schedule);
}
