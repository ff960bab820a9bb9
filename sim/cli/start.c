/* streamlab start: makes a workspace, or adds what one lacks. */
#include "base/text.h"
#include "cli/cli.h"
#include "workspace/workspace.h"

static char *course, *seed_text;

static Status start(char **arguments, GError **error) {
    uint64_t seed = 1;
    Furnished furnished = {0};
    if (!cli_number("--seed", seed_text, 0, INT64_MAX, &seed, error) ||
        !workspace_furnish(arguments[0], course, seed, &furnished, error))
        return STATUS_USAGE;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "The workspace has %zu lab%s. ", furnished.labs,
                    furnished.labs == 1 ? "" : "s");
    if (furnished.added)
        g_string_append_printf(out, "Added %zu file%s, and changed none.", furnished.added,
                               furnished.added == 1 ? "" : "s");
    else
        g_string_append(out, "Nothing was missing.");
    g_string_append(out, " To see what is next:\n\n");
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
    .summary = "Make a workspace: a handout and a file to edit for each lab\n"
               "Run again, it adds what is missing and changes nothing else.",
    .options = (const GOptionEntry[]){{"course", 0, 0, G_OPTION_ARG_FILENAME, &course,
                                       "A private folder of labs, which the workspace remembers",
                                       "FOLDER"},
                                      {"seed", 0, 0, G_OPTION_ARG_STRING, &seed_text,
                                       "The seed of the predict labs' problems (1)", "N"},
                                      {0}},
    .least = 1,
    .most = 1,
    .run = start,
};
