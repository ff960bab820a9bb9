#include "cli/cli.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/os.h"
#include "base/text.h"
#include "base/translation.h"

/* GLib answers --help through g_print, and would then exit 0 whatever became of the text. */
static void print_help_and_exit(const char *help) {
    /* GLib's own words would need a generated locale. */
    static const char *const its_words[] = {SENTENCE("Usage:\n"), SENTENCE("Help Options:\n"),
                                            SENTENCE("Application Options:\n"),
                                            SENTENCE("Show help options\n")};
    GString *text = g_string_new(help);
    for (size_t i = 0; i < G_N_ELEMENTS(its_words); i++)
        g_string_replace(text, its_words[i], translation_of(its_words[i]), 1);
    fputs(text->str, stdout);
    g_string_free(text, TRUE);
    exit(cli_finish(STATUS_OK, NULL));
}

static void add_option(GOptionContext *context, GOptionEntry option, GPtrArray *descriptions) {
    if (option.description) {
        char *description = say(option.description);
        g_ptr_array_add(descriptions, description);
        option.description = description;
    }
    g_option_context_add_main_entries(context, (GOptionEntry[]){option, {0}}, NULL);
}

/* GLib's complaint about an option, as a message of ours. */
static char *complaint_of(const GError *refusal) {
    static const char *const complaints[] = {SENTENCE("Unknown option {option}"),
                                             SENTENCE("Missing argument for {option}")};
    for (size_t i = 0; i < G_N_ELEMENTS(complaints); i++) {
        size_t length = strcspn(complaints[i], "{");
        if (strncmp(refusal->message, complaints[i], length) == 0)
            return say(complaints[i], PLACE(option, refusal->message + length));
    }
    return g_strdup(refusal->message);
}

static Status parse_and_run(const Verb *verb, int argc, char **argv, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new(verb->arguments);
    g_autofree char *summary = say(verb->summary);
    g_option_context_set_summary(context, summary);
    g_autoptr(GPtrArray) descriptions = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *option = verb->options; option && option->long_name; option++)
        add_option(context, *option, descriptions);
    g_autoptr(GError) refusal = NULL;
    GPrintFunc print = g_set_print_handler(print_help_and_exit);
    bool parsed = g_option_context_parse(context, &argc, &argv, &refusal);
    g_set_print_handler(print);
    if (parsed) {
        if (argc > 1 && strcmp(argv[1], "--") == 0) argc--, argv++;
        argv[argc] = NULL;
        if (argc - 1 >= verb->least && (verb->most < 0 || argc - 1 <= verb->most))
            return verb->run(argv + 1, error);
    }
    g_autofree char *cause = refusal ? complaint_of(refusal) : g_strdup("");
    fail_with(
        error, STATUS_USAGE,
        refusal
            ? SENTENCE("{cause}.\nUsage: {verb} {arguments}\nSee '{verb} --help'.")
            : SENTENCE(
                  "Wrong number of arguments.\nUsage: {verb} {arguments}\nSee '{verb} --help'."),
        PLACE(cause, cause), PLACE(verb, g_get_prgname()), PLACE(arguments, verb->arguments));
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
    if (!written) cli_tell(stderr, "streamlab: the output could not be written");
    return (int)(written ? status : STATUS_USAGE);
}

void cli_tell_sentence(void *stream, const char *sentence, const Place *places) {
    g_autofree char *told = say_new(sentence, places);
    g_autoptr(GString) line = g_string_new(NULL);
    text_append_safe(line, str_of(told));
    cli_write(stream, str_of_buffer(g_string_append_c(line, '\n')));
}

void cli_report(const GError *error) {
    cli_tell(stderr, "{message}", PLACE(message, error->message));
}

bool cli_number(const char *option, const char *text, uint64_t least, uint64_t most,
                uint64_t *value, GError **error) {
    if (!text || g_ascii_string_to_unsigned(text, 10, least, most, value, NULL)) return true;
    g_autofree char *highest =
        g_strdup_printf("%" G_GUINT64_FORMAT, most); /* too big for a place */
    return fail_with(
        error, STATUS_USAGE, "{option} takes a whole number from {least} to {most}, not '{text}'.",
        PLACE(option, option), PLACE(least, least), PLACE(most, highest), PLACE(text, text));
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
