/* streamlab show and streamlab hint: what a lab has to say. */
#include <stdio.h>

#include "base/os.h"
#include "base/text.h"
#include "cli/cli.h"
#include "lab/catalog.h"
#include "lab/lab.h"
#include "report/handout.h"

enum { MOST_COLUMNS = 100 };

/* 0 if the output is not a terminal. */
static size_t terminal_columns(void) {
    size_t columns = os_terminal_columns();
    return MIN(columns, MOST_COLUMNS);
}

static Status show(char **arguments, GError **error) {
    g_autoptr(Lab) lab = lab_open(arguments[0], error);
    g_autoptr(Source) handout = lab ? lab_read(lab, "README.md", error) : NULL;
    if (!handout) return STATUS_USAGE;
    g_autoptr(GString) out = g_string_new(NULL);
    Str markdown = {handout->text, handout->length};
    size_t columns = terminal_columns();
    if (columns)
        handout_append(out, markdown, columns, cli_colour());
    else
        text_append_safe(out, markdown);
    cli_print(out);
    return STATUS_OK;
}

static Status hint(char **arguments, GError **error) {
    g_autoptr(Lab) lab = lab_open(arguments[0], error);
    if (!lab) return STATUS_USAGE;
    guint count = g_strv_length(lab->hints);
    uint64_t number = 1;
    if (count == 0) fail_with(error, STATUS_USAGE, "{lab} has no hints.", PLACE(lab, lab->name));
    if (*error || !cli_number("hint", arguments[1], 1, count, &number, error)) return STATUS_USAGE;

    g_autoptr(GString) out = g_string_new(NULL);
    say_to(out, "Hint {number} of {all}:\n", PLACE(number, number), PLACE(all, count));
    text_append_safe(out, text_trim(str_of(lab->hints[number - 1])));
    if (number < count) {
        g_autofree char *argument = lab_argument(lab);
        g_autoptr(GString) command = g_string_new("streamlab hint");
        text_append_argument(command, argument);
        g_string_append_printf(command, " %u", (guint)number + 1);
        say_to(out, "\n\nFor more: {command}", PLACE(command, command->str));
    }
    cli_print(g_string_append_c(out, '\n'));
    return STATUS_OK;
}

const Verb verb_show = {
    .name = "show",
    .arguments = "LAB",
    .summary = SENTENCE("Show a lab's handout\n"
                        "It is laid out for a terminal; to a pipe or a file it goes as Markdown."),
    .least = 1,
    .most = 1,
    .run = show,
};

const Verb verb_hint = {
    .name = "hint",
    .arguments = "LAB [N]",
    .summary = SENTENCE("Give a lab's first hint, or its Nth"),
    .least = 1,
    .most = 2,
    .run = hint,
};
