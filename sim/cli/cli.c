#include "cli/cli.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/text.h"

/* GLib answers --help through g_print, and would then exit 0 whatever became of the text. */
static void print_help_and_exit(const char *help) {
    fputs(help, stdout);
    exit(cli_finish(STATUS_OK, NULL));
}

static Status parse_and_run(const Verb *verb, int argc, char **argv, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(verb->arguments);
    g_option_context_set_summary(context, verb->summary);
    if (verb->options) g_option_context_add_main_entries(context, verb->options, NULL);
    g_autoptr(GError) slip = NULL;
    GPrintFunc print = g_set_print_handler(print_help_and_exit);
    bool parsed = g_option_context_parse(context, &argc, &argv, &slip);
    g_set_print_handler(print);
    if (parsed) {
        if (argc > 1 && strcmp(argv[1], "--") == 0) argc--, argv++;
        argv[argc] = NULL;
        if (argc - 1 >= verb->least && (verb->most < 0 || argc - 1 <= verb->most))
            return verb->run(argv + 1, error);
    }
    status_fail(error, STATUS_USAGE, "%s.\nUsage: %s %s\nSee '%s --help'.",
                slip ? slip->message : "Wrong number of arguments", g_get_prgname(),
                verb->arguments, g_get_prgname());
    return STATUS_USAGE;
}

int cli_run(const Verb *verb, int argc, char **argv) {
    /* Only for line editing and --help. Lua's number format and string order must never vary. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_autofree char *name = g_strchomp(g_strconcat("streamlab ", verb->name, NULL));
    g_set_prgname(name);

    g_autoptr(GError) error = NULL;
    Status status = parse_and_run(verb, argc, argv, &error);
    return cli_finish(status, error);
}

int cli_finish(Status status, const GError *error) {
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (error) {
        cli_report(error);
        return (int)status_of(error);
    }
    if (!written) fputs("streamlab: the output could not be written\n", stderr);
    return (int)(written ? status : STATUS_USAGE);
}

void cli_report(const GError *error) {
    g_autoptr(GString) message = g_string_new(NULL);
    text_append_safe(message, str_of(error->message));
    fprintf(stderr, "%s\n", message->str);
}

bool cli_number(const char *option, const char *text, uint64_t least, uint64_t most,
                uint64_t *value, GError **error) {
    if (!text || g_ascii_string_to_unsigned(text, 10, least, most, value, NULL)) return true;
    return status_fail(error, STATUS_USAGE,
                       "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                       ", not '%s'.",
                       option, least, most, text);
}

bool cli_colour(void) {
    return os_output_is_terminal() && !g_getenv("NO_COLOR");
}

void cli_append_mark(GString *out, bool good, const char *text) {
    if (cli_colour())
        g_string_append_printf(out, "\033[1;%dm%s\033[0m", good ? 32 : 31, text);
    else
        g_string_append(out, text);
}

void cli_print(const GString *text) {
    cli_write(stdout, str_of_buffer(text));
}

void cli_write(void *stream, Str text) {
    if (text.length) fwrite(text.data, 1, text.length, stream);
}
