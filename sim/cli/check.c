/* streamlab check: the verdict on an answer to a lab. */
#include <stdio.h>

#include "base/limits.h"
#include "cli/cli.h"
#include "report/json.h"
#include "report/verdict_text.h"

static char *seed_text, *schedules_text;
static gboolean as_json;

static void print_verdict(const Verdict *verdict) {
    if (as_json) {
        json_t *json = verdict_to_json(verdict);
        json_dumpf(json, stdout, JSON_INDENT(2));
        putchar('\n');
        json_decref(json);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    verdict_append_text(text, verdict, cli_colour());
    cli_print(text);
}

static Status check(char **arguments, GError **error) {
    uint64_t seed = 1, schedules = 0;
    if (!cli_number("--seed", seed_text, 0, INT64_MAX, &seed, error) ||
        !cli_number("--schedules", schedules_text, 1, LIMIT_SCHEDULES, &schedules, error))
        return STATUS_USAGE;
    g_autoptr(Target) target = target_open_lab(arguments[0], arguments[1], error);
    g_autoptr(Verdict) verdict = target ? verdict_reach(target, seed, schedules, error) : NULL;
    if (!verdict) return STATUS_USAGE;
    print_verdict(verdict);
    return verdict->passed ? STATUS_OK : STATUS_WRONG;
}

const Verb verb_check = {
    .name = "check",
    .arguments = "[LAB [FILE]]",
    .summary = "Give the verdict on an answer",
    .options = (const GOptionEntry[]){{"seed", 0, 0, G_OPTION_ARG_STRING, &seed_text,
                                       "The seed of the explored schedules (1)", "N"},
                                      {"schedules", 0, 0, G_OPTION_ARG_STRING, &schedules_text,
                                       "How many to explore (500 or more)", "N"},
                                      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json,
                                       "Print the verdict as JSON", NULL},
                                      {0}},
    .least = 1,
    .most = 2,
    .run = check,
};
