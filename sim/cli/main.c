/* streamlab: finds the verb and runs it. */
#include <stdio.h>

#include "base/kit.h"
#include "base/text.h"
#include "cli/cli.h"

/* Each is defined in the file of its name; hint and solution are in show.c. In the order of --help.
 */
extern const Verb verb_overview;
extern const Verb verb_start;
extern const Verb verb_show;
extern const Verb verb_hint;
extern const Verb verb_run;
extern const Verb verb_view;
extern const Verb verb_check;
extern const Verb verb_solution;
extern const Verb verb_probe;
extern const Verb verb_test;
extern const Verb verb_console;
extern const Verb verb_serve;
extern const Verb verb_grade;
extern const Verb verb_new;
extern const Verb verb_pack;

static const Verb *const verbs[] = {
    &verb_overview, &verb_start,    &verb_show,  &verb_hint, &verb_run,     &verb_view,
    &verb_check,    &verb_solution, &verb_probe, &verb_test, &verb_console, &verb_serve,
    &verb_grade,    &verb_new,      &verb_pack,  NULL,
};

static void print_help(void) {
    g_autofree char *above =
        say("Learn reliable messaging with Redis Streams, on a simulator with a virtual clock.\n");
    g_autofree char *below = say("\n'streamlab VERB --help' lists a verb's options.");
    puts(above);
    for (const Verb *const *verb = verbs; *verb; verb++) {
        g_autofree char *usage = g_strconcat((*verb)->name, " ", (*verb)->arguments, NULL);
        g_autofree char *summary = say((*verb)->summary);
        bool too_long = strlen(usage) > 28;
        if (too_long) printf("  streamlab %s\n", usage);
        printf("  %-9s %-28s %.*s\n", too_long ? "" : "streamlab", too_long ? "" : usage,
               (int)strcspn(summary, "\n"), summary);
    }
    puts(below);
}

static int refuse(const char *typed) {
    const char *names[G_N_ELEMENTS(verbs)] = {NULL};
    for (size_t i = 0; verbs[i]; i++) names[i] = verbs[i]->name;
    const char *nearest = text_nearest(typed, names);
    g_autoptr(GString) shown = g_string_new(NULL);
    text_append_short(shown, str_of(typed), 60);
    g_autoptr(GError) error = NULL;
    if (nearest)
        fail_with(&error, STATUS_USAGE, "streamlab has no verb '{verb}'. Did you mean '{nearest}'?",
                  PLACE(verb, shown->str), PLACE(nearest, nearest));
    else
        fail_with(&error, STATUS_USAGE, "streamlab has no verb '{verb}'. See 'streamlab --help'.",
                  PLACE(verb, shown->str));
    return cli_finish(STATUS_USAGE, error);
}

static int find_and_run(const char *name, int argc, char **argv) {
    for (const Verb *const *verb = verbs; *verb; verb++)
        if (!strcmp(name, (*verb)->name)) return cli_run(*verb, argc, argv);
    return refuse(name);
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    if (!strcmp(name, "help") && argc > 2)
        return find_and_run(argv[2], 2, (char *[]){argv[2], (char[]){"--help"}, NULL});
    if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help"))
        print_help();
    else if (!strcmp(name, "--version"))
        puts("streamlab " KIT_VERSION);
    else
        return find_and_run(name, MAX(argc - 1, 1), argv + (argc > 1));
    return cli_finish(STATUS_OK, NULL);
}
