#include "transcript/shell_line.h"

#include "base/say.h"
#include "base/text.h"

/* "$", "ann@host:~$", "[root@host tmp]#", "➜ ~", "PS C:\redis>" */
#define PROMPT                                                                                     \
    "(?:[>❯λ]|(?:\\(\\S+\\) )?(?:\\S*[$%]|\\S+#|\\S+@\\S+(?: \\S+)? ?[$#%])|➜\\s+\\S+|"       \
    "(?:PS )?[A-Z]:\\\\[^>]*>)"
#define WRAPPER "(?:sudo\\s+)?(?:(?:docker|docker-compose|podman|kubectl)\\s.*?\\s)?"
#define PROGRAM "(?:\\S*[/\\\\])?(?:redis|valkey)-cli(?:\\.exe)?(?!\\S)"

static const char *const options_with_value[] = {"-h",       "-p",     "-s",     "-a",     "-u",
                                                 "-n",       "-t",     "--user", "--pass", "--sni",
                                                 "--cacert", "--cert", "--key",  NULL};
static const char *const options_alone[] = {
    "-2",        "-3", "-c", "-e", "--raw", "--no-raw", "--tls", "--insecure", "--no-auth-warning",
    "--askpass", NULL};

/* Where the arguments of redis-cli begin, or 0 if the line does not run it. */
static size_t find_arguments(Str line) {
    enum { LONGEST_START = 400 };
    size_t length = MIN(line.length, LONGEST_START);
    if (!memmem(line.data, length, "-cli", 4)) return 0;
    while (length < line.length && (line.data[length] & 0xc0) == 0x80) length--;
    static GRegex *start;
    if (g_once_init_enter(&start))
        g_once_init_leave(&start, g_regex_new("^(?:" PROMPT "\\s*)?" WRAPPER PROGRAM, 0, 0, NULL));
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match_full(start, line.data, (gssize)length, 0, 0, &match, NULL))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return (size_t)end;
}

static ShellLine read_arguments(char **word, GString *command) {
    ShellLine shell = {.kind = SHELL_COMMAND};
    for (; *word && **word == '-'; word++) {
        shell.resp3 |= !strcmp(*word, "-3");
        if (word[1] && g_strv_contains(options_with_value, *word)) {
            word++;
        } else if (!g_strv_contains(options_alone, *word)) {
            shell.problem = SENTENCE("this option of redis-cli changes what it does or prints. "
                                     "Write the command after a plain prompt: > COMMAND");
            return shell;
        }
    }
    if (!*word) shell.kind = SHELL_SESSION;
    for (; *word && command; word++) {
        if (!strcmp(*word, "|") || !strcmp(*word, "&&"))
            shell.problem = SENTENCE("the shell does more here than run redis-cli. Write the "
                                     "command after a plain prompt: > COMMAND");
        text_append_word(g_string_append(command, command->len ? " " : ""), str_of(*word));
    }
    return shell;
}

ShellLine shell_line_read(Str line, GString *command) {
    size_t start = find_arguments(line);
    if (start == 0) {
        bool has_prompt =
            line.length && line.data[0] == '$' && (line.length == 1 || line.data[1] == ' ');
        return (ShellLine){.kind = has_prompt ? SHELL_OTHER : SHELL_NOT};
    }
    if (command) g_string_truncate(command, 0);
    g_autofree char *arguments =
        g_strdup_printf("redis-cli%.*s", (int)(line.length - start), line.data + start);
    g_auto(GStrv) words = NULL;
    if (g_shell_parse_argv(arguments, NULL, &words, NULL))
        return read_arguments(words + 1, command);
    return (ShellLine){.kind = SHELL_COMMAND, .problem = SENTENCE("unbalanced quote")};
}
