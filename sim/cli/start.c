/* streamlab start: makes a workspace, or adds what one lacks. */
#include "base/text.h"
#include "cli/cli.h"
#include "lab/languages.h"
#include "workspace/workspace.h"

static char *course, *seed_text, *language_name;

static bool find_suffix(const char **suffix, GError **error) {
    if (!language_name) return true;
    if (g_ascii_strcasecmp(language_name, "lua") == 0) *suffix = ".lua";
    for (const Language *const *language = languages; *language; language++)
        if (g_ascii_strcasecmp(language_name, (*language)->name) == 0)
            *suffix = (*language)->suffix;
    return *suffix ||
           fail_with(error, STATUS_USAGE, "--language takes lua or python, not '{name}'.",
                     PLACE(name, language_name));
}

static Status start(char **arguments, GError **error) {
    uint64_t seed = 1;
    const char *suffix = NULL;
    g_autoptr(GString) warnings = g_string_new(NULL);
    WorkspaceChanges changes = {.warnings = warnings};
    if (!cli_number("--seed", seed_text, 0, INT64_MAX, &seed, error) ||
        !find_suffix(&suffix, error) ||
        !workspace_complete(arguments[0], course, suffix, seed, &changes, error))
        return STATUS_USAGE;
    g_autoptr(GString) out = g_string_new(NULL);
    text_append_safe(out, str_of_buffer(warnings));
    say_to(out,
           say_for_count(changes.labs, "The workspace has {count} lab. ",
                         "The workspace has {count} labs. "),
           PLACE(count, changes.labs));
    if (changes.added)
        say_to(out,
               say_for_count(changes.added, "Added {count} file, and changed none. ",
                             "Added {count} files, and changed none. "),
               PLACE(count, changes.added));
    else if (!warnings->len)
        say_to(out, "Nothing was missing. ");
    say_to(out, "To see what is next:\n\n");
    if (strcmp(arguments[0], ".") != 0) {
        text_append_argument(g_string_append(out, "    cd"), arguments[0]);
        g_string_append_c(out, '\n');
    }
    cli_print(g_string_append(out, "    streamlab\n"));
    return STATUS_OK;
}

const Verb verb_start = {
    .name = "start",
    .arguments = "DIR",
    .summary = SENTENCE("Make a workspace: a handout and a file to edit for each lab\n"
                        "Run again, it adds what is missing and changes nothing else."),
    .options =
        (const GOptionEntry[]){{"course", 0, 0, G_OPTION_ARG_FILENAME, &course,
                                SENTENCE("A private folder of labs, which the workspace remembers"),
                                "FOLDER"},
                               {"language", 0, 0, G_OPTION_ARG_STRING, &language_name,
                                SENTENCE("Of the code labs' starters: lua or python"), "NAME"},
                               {"seed", 0, 0, G_OPTION_ARG_STRING, &seed_text,
                                SENTENCE("The seed of the predict labs' problems (1)"), "N"},
                               {0}},
    .least = 1,
    .most = 1,
    .run = start,
};
