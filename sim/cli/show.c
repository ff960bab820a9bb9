/* streamlab show, hint and solution: what a lab has to say. */
#include "cli/show.h"

#include <stdio.h>

#include "base/os.h"
#include "base/text.h"
#include "cli/cli.h"
#include "lab/catalog.h"
#include "lab/target.h"
#include "lab/translated.h"
#include "report/handout.h"
#include "workspace/solution.h"

enum { MOST_COLUMNS = 100 };

/* 0 if the output is not a terminal. */
static size_t terminal_columns(void) {
    size_t columns = os_terminal_columns();
    return MIN(columns, MOST_COLUMNS);
}

static void print_page(Str markdown) {
    g_autoptr(GString) out = g_string_new(NULL);
    size_t columns = terminal_columns();
    if (columns)
        handout_append(out, markdown, columns, cli_colour());
    else
        text_append_safe(out, markdown);
    cli_print(out);
}

static Status show(char **arguments, GError **error) {
    g_autoptr(Lab) lab = lab_open(arguments[0], error);
    g_autoptr(Source) handout = lab ? translated_page(lab, "README.md", error) : NULL;
    if (!handout) return STATUS_USAGE;
    print_page((Str){handout->text, handout->length});
    return STATUS_OK;
}

Status show_solution(const char *lab, const char *file, GError **error) {
    g_autoptr(Target) target = target_open_lab(lab, file, error);
    g_autofree char *page = target ? solution_earn(target, error) : NULL;
    if (!page) return status_of(*error);
    print_page(str_of(page));
    return STATUS_OK;
}

static Status solution(char **arguments, GError **error) {
    return show_solution(arguments[0], arguments[1], error);
}

void show_hint(const Lab *lab, guint number) {
    cli_tell(stdout, "Hint {number} of {all}:\n{hint}", PLACE(number, number),
             PLACE(all, g_strv_length(lab->hints)),
             PLACE(hint, text_trim(str_of(lab->hints[number - 1]))));
}

static Status hint(char **arguments, GError **error) {
    g_autoptr(Lab) lab = lab_open(arguments[0], error);
    if (!lab) return STATUS_USAGE;
    guint count = g_strv_length(lab->hints);
    uint64_t number = 1;
    if (count == 0) fail_with(error, STATUS_USAGE, "{lab} has no hints.", PLACE(lab, lab->name));
    if (*error || !cli_number("hint", arguments[1], 1, count, &number, error)) return STATUS_USAGE;

    show_hint(lab, (guint)number);
    if (number < count) {
        g_autofree char *argument = lab_argument(lab);
        g_autoptr(GString) command = g_string_new("streamlab hint");
        text_append_argument(command, argument);
        g_string_append_printf(command, " %u", (guint)number + 1);
        cli_tell(stdout, "\nFor more: {command}", PLACE(command, command->str));
    }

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

const Verb verb_solution = {
    .name = "solution",
    .arguments = "LAB [FILE]",
    .summary = SENTENCE("Once you pass, show a model answer and why it works\n"
                        "FILE is your answer, by default the workspace's."),
    .least = 1,
    .most = 2,
    .run = solution,
};

const Verb verb_hint = {
    .name = "hint",
    .arguments = "LAB [N]",
    .summary = SENTENCE("Give a lab's first hint, or its Nth"),
    .least = 1,
    .most = 2,
    .run = hint,
};
