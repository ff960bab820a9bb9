/* streamlab check: the verdict on an answer to a lab, or on a whole workspace. */
#include "cli/check.h"

#include <stdio.h>

#include "base/limits.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/overview.h"
#include "lab/catalog.h"
#include "lab/target.h"
#include "report/json.h"
#include "report/verdict_text.h"
#include "workspace/solution.h"

static char *seed_text, *schedules_text;
static gboolean as_json, watch, shows_all;

/* In the wrong folder, a student would take the starter's verdict for that of their own work. */
static void warn_of_starter(const Target *target) {
    g_autofree char *own = lab_answer_name(target->lab);
    if (!strcmp(own, target->source->name)) return;
    cli_tell(stderr, "There is no {file} in this folder, so this checks the starter.",
             PLACE(file, own));
}

Verdict *check_target(Target *target, CheckOptions options, GError **error) {
    Verdict *verdict = verdict_reach(target, options.seed, options.schedules, error);
    if (verdict) progress_remember(verdict, options.schedules);
    return verdict;
}

void check_print(const Verdict *verdict, bool all) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (all)
        verdict_append_text(text, verdict, cli_colour());
    else
        verdict_append_fitted(text, verdict, cli_colour(),
                              (Screen){os_terminal_columns(), os_terminal_lines()});
    if (verdict->passed && solution_exists(verdict->target->lab)) {
        g_autofree char *command = target_command(verdict->target, "solution", NULL);
        g_autofree char *line =
            say("A model answer, and why it works: {command}\n", PLACE(command, command));
        text_append_safe(text, str_of(line));
    }
    cli_print(text);
}

/* Prints the verdict on the file, by default the workspace's answer; or adds it to the array
 * `json`, unless that is NULL. */
static Status check_answer(const char *lab, const char *file, CheckOptions options, json_t *json,
                           GError **error) {
    g_autoptr(Target) target = target_open_lab(lab, file, error);
    g_autoptr(Verdict) verdict = target ? check_target(target, options, error) : NULL;
    if (!verdict) return status_of(*error);
    if (!file) warn_of_starter(target);
    if (json)
        json_array_append_new(json, verdict_to_json(verdict));
    else
        check_print(verdict, options.shows_all);
    return verdict->passed ? STATUS_OK : STATUS_WRONG;
}

GArray *check_workspace_standings(CheckOptions options, GError **error) {
    g_autoptr(GArray) standings = progress_assess(options.seed, options.schedules, error);
    if (!standings || progress_is_in_workspace(standings)) return g_steal_pointer(&standings);
    fail_with(error, STATUS_USAGE,
              "This folder is not a workspace. Go to yours, make one with 'streamlab start DIR', "
              "or name a lab and a file:\n    streamlab check LAB FILE");
    return NULL;
}

/* The table, then the verdict of the first answer that fails, so that it stays on the screen. In
 * JSON, every answer's verdict. */
static Status check_workspace(CheckOptions options, json_t *json, GError **error) {
    g_autoptr(GArray) standings = check_workspace_standings(options, error);
    if (!standings) return STATUS_USAGE;
    if (!json) {
        g_autoptr(GString) out = g_string_new(NULL);
        overview_append_table(out, standings);
        overview_append_next(out, progress_next(standings, 0));
        cli_print(out);
    }
    Status worst = STATUS_OK;
    bool explained = false;
    for (guint i = 0; i < standings->len; i++) {
        const Standing *standing = &g_array_index(standings, Standing, i);
        MarkKind kind = standing->mark.kind;
        if (kind != MARK_PASSES) worst = MAX(worst, STATUS_WRONG);
        bool explains = kind == MARK_FAILS && !explained;
        if (kind == MARK_MISSING || !(json || explains || mark_is_trouble(kind))) continue;
        g_autoptr(GError) trouble = NULL;
        if (!json) putchar('\n');
        fflush(stdout);
        Status status = check_answer(standing->folder, NULL, options, json, &trouble);
        worst = MAX(worst, status);
        explained |= explains;
        if (trouble) cli_report(trouble);
    }
    return worst;
}

static Status check(char **arguments, GError **error) {
    CheckOptions options = {.seed = 1, .shows_all = shows_all};
    const char *lab = arguments[0], *file = lab ? arguments[1] : NULL;
    if (watch && as_json) fail_with(error, STATUS_USAGE, "Give --watch or --json, not both.");
    if (*error || !cli_number("--seed", seed_text, 0, INT64_MAX, &options.seed, error) ||
        !cli_number("--schedules", schedules_text, 1, LIMIT_SCHEDULES, &options.schedules, error))
        return STATUS_USAGE;
    if (watch) return check_watch(lab, file, options, error);

    json_auto_t *json = as_json ? json_array() : NULL;
    Status status =
        lab ? check_answer(lab, file, options, json, error) : check_workspace(options, json, error);
    if (json && !*error) {
        json_dumpf(lab ? json_array_get(json, 0) : json, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    return status;
}

const Verb verb_check = {
    .name = "check",
    .arguments = "[LAB [FILE]]",
    .summary = SENTENCE("Give the verdict on an answer, or on the whole workspace\n"
                        "FILE is by default the workspace's answer, else the lab's starter."),
    .options =
        (const GOptionEntry[]){
            {"seed", 0, 0, G_OPTION_ARG_STRING, &seed_text,
             SENTENCE("The seed of the explored schedules (1)"), "N"},
            {"schedules", 0, 0, G_OPTION_ARG_STRING, &schedules_text,
             SENTENCE("How many to explore (as the lab says)"), "N"},
            {"all", 0, 0, G_OPTION_ARG_NONE, &shows_all,
             SENTENCE("Show every failure, not only the most telling"), NULL},
            {"json", 0, 0, G_OPTION_ARG_NONE, &as_json,
             SENTENCE("Print the verdict as JSON; for a workspace, a list of them"), NULL},
            {"watch", 0, 0, G_OPTION_ARG_NONE, &watch,
             SENTENCE("Check again at each save, and move on after a pass"), NULL},
            {0}},
    .most = 2,
    .run = check,
};
