/* streamlab run: plays a transcript, a script, or a lab's story. */
#include <stdio.h>

#include "base/phrasebook.h"
#include "base/say.h"
#include "base/text.h"
#include "cli/cli.h"
#include "lab/catalog.h"
#include "lab/code.h"
#include "lab/explain.h"
#include "lab/target.h"
#include "report/story.h"
#include "report/verdict_text.h"
#include "world/plan.h"

static char *seed_text, *token, *why;
static gboolean trace;

/* What came of playing a target, which for a break lab is one run for each section. */
typedef struct {
    bool check_failed, entry_seen;
} Findings;

static void print_row(void *row, G_GNUC_UNUSED World *world, const Step *step) {
    story_append_full_row(g_string_truncate(row, 0), step);
    cli_print(row);
}

/* Each stream that has the ID has a life of its own. False if the run has no such entry. */
static bool print_lives(const Run *run, EntryName name) {
    g_autoptr(GArray) entries = entries_named(run->trace, name);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        EntryName entry = g_array_index(entries, EntryName, i);
        char id[ID_TEXT_MAX];
        id_to_text(entry.id, id);
        g_autoptr(GString) key = g_string_new(NULL);
        text_append_word(key, entry.key);
        g_string_assign(text, trace || i > 0 ? "\n" : "");
        if (entries->len > 1)
            say_to(text, "The life of {id} in {stream}:\n", PLACE(id, id), PLACE(stream, key->str));
        else if (trace)
            say_to(text, "The life of {id}:\n", PLACE(id, id));
        cli_print(text);
        g_autoptr(GPtrArray) life = explain_entry(run, entry);
        for (guint step = 0; step < life->len; step++) print_row(text, NULL, life->pdata[step]);
    }
    return entries->len > 0;
}

/* On edited code a token's fault may wait for a command that is no longer sent. */
static void tell_unstruck(const Run *run) {
    const GArray *faults = run->world->plan->faults;
    for (guint i = 0; i < faults->len; i++) {
        const Planned *planned = &g_array_index(faults, Planned, i);
        if (planned->struck) continue;
        g_autoptr(GString) fault = g_string_new(NULL);
        fault_append(fault, &planned->fault);
        cli_tell(stderr, "This fault of the replay never fired: {fault}", PLACE(fault, fault->str));
    }
}

static void tell_lab(const Target *target, const Run *run) {
    g_autoptr(GString) out = g_string_new(trace && !why && run->outcome ? "\n" : "");
    g_autofree char *outcome = phrasebook_lines(run->outcome && !why ? run->outcome : "");
    g_string_append(out, outcome);
    if (token && !why) verdict_append_failures(out, target->lab, run, cli_colour());
    cli_print(out);
    fflush(stdout);
    if (run->failures->len == 0 && token && !run->error)
        cli_tell(stderr, "Every check holds in this replay.");
}

static void play(Target *target, const Schedule *schedule, EntryName entry, Findings *findings,
                 GError **error) {
    g_autoptr(GString) row = g_string_new(NULL);
    RunOptions options = {.keep_steps = why != NULL};
    if (trace) options.watcher = (Watcher){print_row, row};
    if (!trace && !why) {
        options.output = cli_write;
        options.output_context = target->lab && target_is_program(target) ? stderr : stdout;
    }
    g_autoptr(Run) run = run_play(target, schedule, &options);
    if (why) findings->entry_seen |= print_lives(run, entry);
    if (target->lab) tell_lab(target, run);
    findings->check_failed |= target->lab && run->failures->len > 0;
    if (run->error)
        g_propagate_error(error, g_steal_pointer(&run->error));
    else if (token)
        tell_unstruck(run);
}

static void play_sections(Target *target, EntryName entry, Findings *findings, GError **error) {
    const LabCode *code = target->lab->code;
    for (guint i = SETTING_DIRECTED; i < code->settings->len && !*error; i++) {
        const LabSetting *section = lab_setting(target->lab, i);
        g_autoptr(GString) heading = g_string_new(i > SETTING_DIRECTED ? "\n[" : "[");
        text_append_safe(heading, str_of(section->name));
        cli_print(g_string_append(heading, "]\n"));
        play(target, section->schedule, entry, findings, error);
    }
}

/* An answer that is run as a script finds no stream and no service, and its error cannot say why.
 */
static void suggest_lab(const Target *target, GError *error) {
    g_autofree char *folder = lab_find(target->source->name, NULL);
    if (!folder) return;
    g_autoptr(GString) command = g_string_new("streamlab run");
    text_append_argument(command, strrchr(folder, '/') + 1);
    g_autofree char *bare = error->message;
    error->message = say("{error}\nThis ran the file by itself. To play it in its lab: {command}",
                         PLACE(error, bare), PLACE(command, command->str));
}

static Status conclude(const Target *target, Findings findings, GError **error) {
    if (*error && target->kind == TARGET_SCRIPT) suggest_lab(target, *error);
    if (why && !findings.entry_seen && !*error)
        fail_with(error, STATUS_USAGE,
                  "No entry has the ID {id} in this run. --trace shows those that do exist.",
                  PLACE(id, why));
    if (*error) return status_of(*error);
    if (!findings.check_failed) return STATUS_OK;
    if (token) return STATUS_WRONG;
    /* A teacher's `run LAB FILE > expected.txt` has emptied what the outcome is compared with. */
    if (target->lab->expected && target->lab->expected->length == 0) return STATUS_OK;
    g_autofree char *command = target_command(target, "check", NULL);
    cli_tell(stderr, "Not right yet. For the reason: {command}", PLACE(command, command));
    return STATUS_OK;
}

static Status run(char **arguments, GError **error) {
    uint64_t seed = 1;
    EntryName entry = {0};
    if (!cli_number("--seed", seed_text, 0, INT64_MAX, &seed, error)) return STATUS_USAGE;
    if (seed_text && token)
        fail_with(error, STATUS_USAGE,
                  "Give --seed or --replay, not both: a token has its own seed.");
    else if (why && !entry_name_parse(str_of(why), &entry))
        fail_with(error, STATUS_USAGE,
                  "--why takes an entry's ID, such as 1700000000020-0 or jobs:1700000000020-0.");
    if (*error) return STATUS_USAGE;

    g_autoptr(Target) target = target_open(arguments[0], arguments[1], error);
    if (!target || !target_reseed(target, seed, error)) return STATUS_USAGE;
    Findings findings = {0};
    if (target->lab && target->lab->kind->has_sections && !token) {
        play_sections(target, entry, &findings, error);
    } else {
        g_autoptr(Schedule) schedule = target_schedule(target, seed, token, error);
        if (!schedule) return STATUS_USAGE;
        play(target, schedule, entry, &findings, error);
    }
    return conclude(target, findings, error);
}

const Verb verb_run = {
    .name = "run",
    .arguments = "FILE | LAB [FILE]",
    .summary = SENTENCE(
        "Play a transcript, a Lua script, or a lab's story\n"
        "FILE is a .redis transcript, a .lua script, or - for a transcript on the standard "
        "input.\nA lab is played on FILE, by default the workspace's, else the starter."),
    .options =
        (const GOptionEntry[]){
            {"seed", 0, 0, G_OPTION_ARG_STRING, &seed_text,
             SENTENCE("The seed (1); a code lab's story ignores it"), "N"},
            {"replay", 0, 0, G_OPTION_ARG_STRING, &token,
             SENTENCE("Play the schedule that check found"), "TOKEN"},
            {"trace", 0, 0, G_OPTION_ARG_NONE, &trace, SENTENCE("Print every step"), NULL},
            {"why", 0, 0, G_OPTION_ARG_STRING, &why, SENTENCE("Print one entry's life"),
             "[KEY:]ID"},
            {0}},
    .least = 1,
    .most = 2,
    .run = run,
};
