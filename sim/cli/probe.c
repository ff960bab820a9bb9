/* streamlab probe: the verdict on a redis-py worker that knows nothing of streamlab. */
#include <stdio.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "cli/check.h"
#include "cli/cli.h"
#include "lab/code.h"
#include "lab/target.h"
#include "lua/guest.h"
#include "report/json.h"

enum { MOST_WORKERS = 4, MOST_TAKES_MS = 3600 * 1000, MOST_WITHIN_S = 24 * 3600 };

extern const Verb verb_run, verb_view;

static char *stream, *group, *entry, *effect, *returns, *workers, *takes, *within;
static char **variables, **setup;
static gboolean idempotent, at_least_once, stable_names;
static char *seed_text, *schedules_text, *token, *export;
static gboolean shows_all, as_json, trace, view;

/* As bytes, since GLib would convert a string from the locale's encoding. */
#define TEXT(variable) 0, 0, G_OPTION_ARG_FILENAME, &variable
#define TEXTS(variable) 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &variable
#define FLAG(variable) 0, 0, G_OPTION_ARG_NONE, &variable

/* Those before --seed describe the worker, and so are part of a replay's command. */
static const GOptionEntry options[] = {
    {"stream", TEXT(stream), SENTENCE("The stream that it reads (required)"), "KEY"},
    {"group", TEXT(group), SENTENCE("Its consumer group (required)"), "NAME"},
    {"entry", TEXT(entry), SENTENCE("A sample entry, as a JSON object (required)"), "JSON"},
    {"effect", TEXT(effect),
     SENTENCE("The function that has the effect, which is replaced (required)"), "FUNCTION"},
    {"returns", TEXT(returns), SENTENCE("What that function returns (true)"), "JSON"},
    {"takes", TEXT(takes), SENTENCE("The longest that it takes (200)"), "MS"},
    {"idempotent", FLAG(idempotent), SENTENCE("Calling it again for a job does nothing"), NULL},
    {"at-least-once", FLAG(at_least_once), SENTENCE("Accept the repeats that no worker can avoid"),
     NULL},
    {"workers", TEXT(workers), SENTENCE("How many copies run (2)"), "N"},
    {"stable-names", FLAG(stable_names),
     SENTENCE("A crashed worker always comes back under the same host name"), NULL},
    {"within", TEXT(within), SENTENCE("After how long a job is stuck (600)"), "SECONDS"},
    {"env", TEXTS(variables), SENTENCE("A variable of its environment"), "NAME=VALUE"},
    {"setup", TEXTS(setup), SENTENCE("A Redis command to send before it starts"), "COMMAND"},
    {"seed", TEXT(seed_text), SENTENCE("The seed of the explored schedules (1)"), "N"},
    {"schedules", TEXT(schedules_text), SENTENCE("How many to explore (500)"), "N"},
    {"all", FLAG(shows_all), SENTENCE("Show every failure, not only the most telling"), NULL},
    {"json", FLAG(as_json), SENTENCE("Print the verdict as JSON"), NULL},
    {"replay", TEXT(token), SENTENCE("Play the one schedule that this token stands for"), "TOKEN"},
    {"trace", FLAG(trace), SENTENCE("Print every step of that schedule, or of one with no fault"),
     NULL},
    {"view", FLAG(view), SENTENCE("Watch it in the window"), NULL},
    {"export", TEXT(export), SENTENCE("Write it as a picture"), "OUT.png|.svg|.gif"},
    {0},
};

/* The description. */

static bool add_word(json_t *list, const char *word, GError **error) {
    return json_array_append_new(list, json_string(word)) == 0 ||
           fail_with(error, STATUS_USAGE, "This is not UTF-8 text: {text}", PLACE(text, word));
}

static bool add_words(json_t *list, char **words, GError **error) {
    for (; words && *words; words++)
        if (!add_word(list, *words, error)) return false;
    return true;
}

static json_t *new_list(json_t *worker, const char *name) {
    json_object_set_new(worker, name, json_array());
    return json_object_get(worker, name);
}

static bool note_what_was_typed(json_t *typed, const char *file, GError **error) {
    if (!add_word(typed, file, error)) return false;
    for (const GOptionEntry *option = options; option->arg_data != &seed_text; option++) {
        g_autofree char *name = g_strconcat("--", option->long_name, NULL);
        if (option->arg == G_OPTION_ARG_NONE) {
            if (*(gboolean *)option->arg_data) add_word(typed, name, error);
            continue;
        }
        char **values = option->arg == G_OPTION_ARG_FILENAME
                            ? (char *[]){*(char **)option->arg_data, NULL}
                            : *(char ***)option->arg_data;
        for (; values && *values; values++)
            if (!add_words(typed, (char *[]){name, *values, NULL}, error)) return false;
    }
    return true;
}

/* Redis holds only text, so any other value is written as JSON, as its producer would. */
static bool read_entry(json_t *words, GError **error) {
    json_auto_t *fields = json_loads(entry, JSON_REJECT_DUPLICATES, NULL);
    const char *name;
    json_t *value;
    json_object_foreach(fields, name, value) {
        g_autofree char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        add_word(words, name, error);
        add_word(words, json_is_string(value) ? json_string_value(value) : dumped, error);
    }
    return json_array_size(words) ||
           fail_with(error, STATUS_USAGE,
                     "--entry takes an entry's fields as a JSON object, as in --entry '{example}'.",
                     PLACE(example, "{\"order_id\": \"1042\", \"to\": \"ann@example.com\"}"));
}

static bool read_effect(json_t *worker, GError **error) {
    if (!g_regex_match_simple("^\\w+([.:]\\w+)*\\z", effect, 0, 0))
        return fail_with(error, STATUS_USAGE,
                         "--effect takes a function's name, such as send, Mailer.send or "
                         "mail.send, not '{text}'.",
                         PLACE(text, effect));
    g_autofree char *name = g_strdelimit(g_strdup(effect), ":", '.');
    const char *dot = strrchr(name, '.');
    /* With the brackets, a function called `publish` is not taken for the command. */
    json_object_set_new(worker, "service", json_sprintf("%s()", dot ? dot + 1 : name));
    json_object_set_new(worker, "effect", json_string(name));
    return !returns ||
           !json_object_set_new(worker, "returns", json_loads(returns, JSON_DECODE_ANY, NULL)) ||
           fail_with(error, STATUS_USAGE,
                     "--returns takes JSON, such as null, 200 or '\"ok\"', not '{text}'.",
                     PLACE(text, returns));
}

static bool read_surroundings(json_t *worker, GError **error) {
    for (char **variable = variables; variable && *variable; variable++)
        if (!strchr(*variable, '=') || **variable == '=')
            return fail_with(error, STATUS_USAGE, "--env takes NAME=VALUE, not '{text}'.",
                             PLACE(text, *variable));
    json_t *commands = new_list(worker, "setup");
    for (char **command = setup; command && *command; command++) {
        g_auto(GStrv) words = NULL;
        if (!g_shell_parse_argv(*command, NULL, &words, NULL))
            return fail_with(error, STATUS_USAGE,
                             "--setup takes a command, with its quotes closed, not '{text}'.",
                             PLACE(text, *command));
        json_t *list = json_array();
        json_array_append_new(commands, list);
        add_words(list, words, error);
    }
    return add_words(new_list(worker, "env"), variables, error);
}

static json_t *describe(char **arguments, GError **error) {
    uint64_t copies = 2, takes_ms = 200, within_s = 0;
    if (!stream || !group || !entry || !effect)
        fail_with(error, STATUS_USAGE,
                  "Say what the worker reads and what it does, with all four of these:\n"
                  "    streamlab probe worker.py --stream orders --group billing --entry "
                  "'{example}' --effect charge",
                  PLACE(example, "{\"order_id\": \"1042\"}"));
    else if (!file_has_suffix(arguments[0], ".py"))
        fail_with(error, STATUS_USAGE, "probe takes a Python file, ending in .py, not '{file}'.",
                  PLACE(file, arguments[0]));
    if (*error || !cli_number("--workers", workers, 1, MOST_WORKERS, &copies, error) ||
        !cli_number("--takes", takes, 1, MOST_TAKES_MS, &takes_ms, error) ||
        !cli_number("--within", within, 1, MOST_WITHIN_S, &within_s, error))
        return NULL;
    json_auto_t *worker = json_pack("{sI sI sb sb sb}", "workers", (json_int_t)copies, "takes",
                                    (json_int_t)takes_ms, "idempotent", idempotent, "at_least_once",
                                    at_least_once, "stable_names", stable_names);
    if (within) json_object_set_new(worker, "within", json_integer((json_int_t)within_s * 1000));
    json_object_set_new(worker, "stream", json_string(stream));
    json_object_set_new(worker, "group", json_string(group));
    char **own = arguments + 1 + (g_strcmp0(arguments[1], "--") == 0);
    bool is_sound = note_what_was_typed(new_list(worker, "typed"), arguments[0], error) &&
                    add_words(new_list(worker, "arguments"), own, error) &&
                    read_entry(new_list(worker, "entry"), error) && read_effect(worker, error) &&
                    read_surroundings(worker, error);
    return is_sound ? g_steal_pointer(&worker) : NULL;
}

/* Playing it. */

static Status play_one(const json_t *worker, char *file) {
    g_autofree char *description = json_dumps(worker, 0);
    char *words[10] = {"probe"};
    int count = 1;
    if (token) words[count++] = "--replay", words[count++] = token;
    if (export) words[count++] = "--export", words[count++] = export;
    if (trace) words[count++] = "--trace";
    words[count++] = "--", words[count++] = description, words[count++] = file;
    return (Status)cli_run(view || export ? &verb_view : &verb_run, count, words);
}

static Target *open_worker(const json_t *worker, const char *file, GError **error) {
    g_autofree char *description = json_dumps(worker, 0);
    return target_open_lab(description, file, error);
}

/* What goes wrong with no fault at all is most likely in the description, and is no verdict. */
static bool can_be_judged(Target *target, GError **error) {
    g_autoptr(Schedule) plain = target_schedule(target, 1, NULL, error);
    g_autoptr(Run) run = run_play(target, plain, &(RunOptions){.no_outcome = true});
    const Failure *uncalled = run_failure(run, lab_own_check(target->lab, "called"));
    if (run->error && status_of(run->error) != STATUS_WRONG) {
        g_propagate_error(error, g_steal_pointer(&run->error));
        return false;
    }
    if (!run->error && !uncalled) return true;
    g_autofree char *command = target_command(target, "trace", NULL);
    return fail_with(error, STATUS_USAGE,
                     target->guest->does_not_compile
                         ? SENTENCE("{cause}")
                         : SENTENCE("{cause}\nThere is no verdict, since this happens with no "
                                    "fault at all. Every step: {command}"),
                     PLACE(cause, run->error ? run->error->message : uncalled->message),
                     PLACE(command, command));
}

static Status tell(const Verdict *verdict) {
    if (as_json) {
        json_auto_t *json = verdict_to_json(verdict);
        json_dumpf(json, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        check_print(verdict, shows_all);
    }
    return verdict->passed ? STATUS_OK : STATUS_WRONG;
}

/* Every worker that loses nothing repeats a job in one of the scripted schedules. A search that
 * looked for that would stop there, so it is looked for only once `search` has passed. */
static Status tell_of_any_repeat(const json_t *worker, const Verdict *search, GError **error) {
    g_autoptr(Target) target = open_worker(worker, search->target->source->name, error);
    g_autoptr(Verdict) verdict = target ? verdict_reach(target, search->seed, 1, error) : NULL;
    if (!verdict) return status_of(*error);
    verdict->schedules = search->schedules;
    verdict->commands = search->commands;
    verdict->singles = search->singles;
    memcpy(verdict->by_way, search->by_way, sizeof verdict->by_way);
    return tell(verdict);
}

static Status probe(char **arguments, GError **error) {
    uint64_t seed = 1, schedules = 0;
    json_auto_t *worker = describe(arguments, error);
    if (!worker || !cli_number("--seed", seed_text, 0, INT64_MAX, &seed, error) ||
        !cli_number("--schedules", schedules_text, 1, LIMIT_SCHEDULES, &schedules, error))
        return STATUS_USAGE;
    if (token || trace || view || export) return play_one(worker, arguments[0]);

    json_auto_t *lenient = json_copy(worker);
    json_object_set_new(lenient, "at_least_once", json_true());
    g_autoptr(Target) target = open_worker(lenient, arguments[0], error);
    if (!target || !can_be_judged(target, error)) return status_of(*error);
    g_autoptr(Verdict) verdict = verdict_reach(target, seed, schedules, error);
    if (!verdict) return status_of(*error);
    if (!verdict->passed || idempotent || at_least_once) return tell(verdict);
    return tell_of_any_repeat(worker, verdict, error);
}

const Verb verb_probe = {
    .name = "probe",
    .arguments = "FILE [-- ARGUMENT...]",
    .summary = SENTENCE("Find how your own redis-py worker loses, strands or repeats a job\n"
                        "It runs unchanged, through crashes, pauses and lost replies."),
    .options = options,
    .least = 1,
    .most = -1,
    .run = probe,
};
