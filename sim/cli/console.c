/* streamlab console: the prompt itself, with libedit's editing and history, or lines from a pipe.
 */
#include <errno.h>
#include <histedit.h>

#include "base/limits.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/cli.h"
#include "cli/console_help.h"
#include "cli/console_session.h"

enum { HISTORY_LINES = 1000, MOST_CHOICES = 60 };

typedef struct {
    Session *session;
    char *prompt;
} Console;

static Console *console_of(EditLine *editor) {
    Console *console = NULL;
    el_get(editor, EL_CLIENTDATA, &console);
    return console;
}

static char *give_prompt(EditLine *editor) {
    return console_of(editor)->prompt;
}

/* The longest start that all the choices share, in whole characters. */
static char *shared_start(char **choices) {
    size_t length = strlen(choices[0]);
    for (char **choice = choices; *choice; choice++)
        while (g_ascii_strncasecmp(*choice, choices[0], length) != 0) length--;
    while ((choices[0][length] & 0xc0) == 0x80) length--;
    return g_strndup(choices[0], length);
}

static void show_choices(char **choices, const Str *words, size_t count) {
    g_autoptr(GString) out = g_string_new("\n");
    for (size_t i = 0; choices[i] && i <= MOST_CHOICES; i++)
        g_string_append_printf(out, "%s%s", i < MOST_CHOICES ? choices[i] : "...",
                               choices[i + 1] && i < MOST_CHOICES ? "  " : "\n");
    if (count) help_append_usage(out, words, count);
    cli_print(out);
}

/* Tab completes the word before the cursor as far as it can, else shows what could come. */
static unsigned char complete(EditLine *editor, G_GNUC_UNUSED int key) {
    const LineInfo *typed = el_line(editor);
    const char *start = typed->cursor;
    while (start > typed->buffer && !strchr(" >", start[-1])) start--;
    Str prefix = {start, (size_t)(typed->cursor - start)};
    g_auto(TranscriptReader) reader =
        transcript_reader((Str){typed->buffer, (size_t)(start - typed->buffer)});
    TranscriptLine line = {0};
    if (transcript_next(&reader, &line) && line.problem) return CC_ERROR;

    Str transcript = str_of_buffer(console_of(editor)->session->transcript);
    g_auto(GStrv) choices = help_complete(line.words, line.word_count, prefix, transcript);
    g_autofree char *shared = choices[0] ? shared_start(choices) : NULL;
    if (!shared || (choices[1] && strlen(shared) <= prefix.length)) {
        show_choices(choices, line.words, line.word_count);
        return CC_REDISPLAY;
    }
    el_deletestr(editor, (int)g_utf8_strlen(prefix.data, (gssize)prefix.length));
    el_insertstr(editor, shared);
    if (!choices[1]) el_insertstr(editor, " ");
    return CC_REFRESH;
}

static EditLine *open_editor(Console *console, History *past) {
    EditLine *editor = el_init("streamlab", stdin, stdout, stderr);
    el_set(editor, EL_CLIENTDATA, console);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, give_prompt);
    el_set(editor, EL_HIST, history, past);
    /* The narrow form of this call leaks its copies of the strings. */
    el_wset(editor, EL_ADDFN, L"complete", L"Complete a word", complete);
    el_set(editor, EL_BIND, "^I", "complete", NULL);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    el_set(editor, EL_BIND, "\\e[1~", "ed-move-to-beg", NULL);
    el_set(editor, EL_BIND, "\\e[4~", "ed-move-to-end", NULL);
    return editor;
}

/* `number` is the line's in a pipe, or 0. */
static bool take_line(Session *session, Str line, size_t number) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    bool taken = session_type(session, line, out, &error);
    cli_print(out);
    fflush(stdout);
    if (taken) return true;
    if (number) fprintf(stderr, "stdin:%zu: ", number);
    cli_report(error);
    return false;
}

static void converse(Session *session) {
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "streamlab", NULL);
    g_autofree char *history_path = g_build_filename(folder, "history", NULL);
    g_mkdir_with_parents(folder, 0700);
    History *past = history_init();
    HistEvent event;
    history(past, &event, H_SETSIZE, HISTORY_LINES);
    history(past, &event, H_SETUNIQUE, 1);
    history(past, &event, H_LOAD, history_path);
    os_survive_interrupts(); /* Ctrl-C gives up the line that is being typed, not the session */

    Console console = {session, NULL};
    EditLine *editor = open_editor(&console, past);
    cli_tell(
        stdout,
        "# A simulated Redis 8.8. Its clock moves only with SIM ADVANCE. Type help, or press Tab.");
    while (!session->over) {
        console.prompt = session_prompt(session);
        int length;
        const char *line = el_gets(editor, &length);
        if (!line) {
            session->over = length == 0 || errno != EINTR;
            putchar('\n');
        } else if (text_trim(str_of(line)).length) {
            history(past, &event, H_ENTER, line);
            history(past, &event, H_SAVE, history_path);
            take_line(session, str_of(line), 0);
        }
        g_free(console.prompt);
    }
    el_end(editor);
    history_end(past);
}

static Status read_pipe(Session *session) {
    Status status = STATUS_OK;
    char *line = NULL;
    size_t room = 0, number = 0;
    for (ssize_t length; !session->over && (length = getline(&line, &room, stdin)) > 0;)
        if (!take_line(session, (Str){line, (size_t)length}, ++number)) status = STATUS_USAGE;
    free(line);
    return status;
}

static Status run_console(char **arguments, GError **error) {
    g_autoptr(Session) session = session_new(os_input_is_terminal() && os_output_is_terminal());
    if (arguments[0]) {
        g_autoptr(Source) source = source_read(arguments[0], LIMIT_TRANSCRIPT_BYTES, error);
        g_autoptr(GString) out = g_string_new(NULL);
        if (!source || !session_load(session, source, out, error)) return STATUS_USAGE;
        cli_print(out);
    }
    if (!session->interactive) return read_pipe(session);
    converse(session);
    return STATUS_OK;
}

const Verb verb_console = {
    .name = "console",
    .arguments = "[FILE]",
    .summary = SENTENCE(
        "A prompt like redis-cli's, on the virtual clock\n"
        "With FILE, it carries on from the end of that transcript. At the prompt, type help."),
    .most = 1,
    .run = run_console,
};
