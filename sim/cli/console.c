/* streamlab console: the prompt itself, with libedit's editing and history, or lines from a pipe.
 */
#include <errno.h>
#include <histedit.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/os.h"
#include "base/text.h"
#include "cli/cli.h"
#include "console/completion.h"
#include "console/session.h"
#include "lab/catalog.h"
#include "lab/target.h"
#include "lab/withhold.h"

enum { HISTORY_LINES = 1000 };

static char *token, *step_text;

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

static unsigned char complete(EditLine *editor, G_GNUC_UNUSED int key) {
    const LineInfo *line = el_line(editor);
    Str typed = {line->buffer, (size_t)(line->cursor - line->buffer)};
    g_autoptr(GString) out = g_string_new(NULL);
    Completion completion = completion_find(console_of(editor)->session, typed, out);
    g_autofree char *replacement = completion.replacement;
    if (!replacement && !out->len) return CC_ERROR;
    if (!replacement) {
        cli_print(g_string_prepend_c(out, '\n'));
        return CC_REDISPLAY;
    }
    gssize bytes = (gssize)completion.replaced_bytes;
    el_deletestr(editor, (int)g_utf8_strlen(line->cursor - bytes, bytes));
    el_insertstr(editor, replacement);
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

/* A transcript is typed in again, so that the session can undo its commands and save them. */
static Session *resume_transcript(const char *path, bool interactive, GError **error) {
    g_autoptr(Source) source = source_read(path, LIMIT_TRANSCRIPT_BYTES, error);
    if (!source || !withhold_allows(source, error)) return NULL;
    g_autoptr(Session) session = session_new(NULL, interactive);
    g_autoptr(GString) out = g_string_new(NULL);
    return session_load(session, source, out, error) ? g_steal_pointer(&session) : NULL;
}

static Origin *open_run(char **arguments, GError **error) {
    Target *target = target_open(arguments[0], arguments[1], error);
    g_autoptr(Origin) origin = target ? origin_of_run(target, token, error) : NULL;
    if (origin && step_text && origin_step_count(origin) == 0) {
        fail_with(error, STATUS_USAGE, "This run has no steps to show. Leave out --step.");
        return NULL;
    }
    uint64_t step = 0;
    if (!origin || !cli_number("--step", step_text, 1, origin_step_count(origin), &step, error))
        return NULL;
    if (step) origin_move_to(origin, step);
    return g_steal_pointer(&origin);
}

static bool names_transcript(const char *what) {
    return file_has_suffix(what, ".redis") || !strcmp(what, "-") ||
           (g_file_test(what, G_FILE_TEST_EXISTS) && !g_file_test(what, G_FILE_TEST_IS_DIR) &&
            !file_has_suffix(what, ".faults"));
}

static Session *open_session(char **arguments, bool interactive, GError **error) {
    const char *what = arguments[0];
    if (!what && (token || step_text)) {
        fail_with(error, STATUS_USAGE,
                  "Name the lab too, as in: streamlab console 13 --replay TOKEN");
        return NULL;
    }
    if (!what) return session_new(NULL, interactive);
    Origin *origin = NULL;
    if (arguments[1] || token || step_text || file_has_suffix(what, ".lua")) {
        origin = open_run(arguments, error);
    } else if (names_transcript(what)) {
        return resume_transcript(what, interactive, error);
    } else {
        Lab *lab = lab_open(what, error);
        if (lab) origin = origin_of_lab(lab, error);
    }
    return origin ? session_new(origin, interactive) : NULL;
}

static Status run_console(char **arguments, GError **error) {
    bool interactive = os_input_is_terminal() && os_output_is_terminal();
    g_autoptr(Session) session = open_session(arguments, interactive, error);
    if (!session) return status_of(*error);
    cli_print(session->transcript);
    if (!interactive) return read_pipe(session);
    converse(session);
    return STATUS_OK;
}

const Verb verb_console = {
    .name = "console",
    .arguments = "[FILE | LAB [FILE]]",
    .summary = SENTENCE(
        "A prompt like redis-cli's, on the virtual clock\n"
        "With LAB, it starts with that lab's data; with a transcript, or a lab and an answer,\n"
        "where that ends. At the prompt, type help."),
    .options =
        (const GOptionEntry[]){
            {"replay", 0, 0, G_OPTION_ARG_STRING, &token,
             SENTENCE("Start where the run that check found goes wrong"), "TOKEN"},
            {"step", 0, 0, G_OPTION_ARG_STRING, &step_text,
             SENTENCE("Start after this step of the run, as the viewer numbers them"), "N"},
            {0}},
    .most = 2,
    .run = run_console,
};
