#include "console/help.h"

#include "base/say.h"
#include "base/text.h"
#include "command/table.h"

enum { SCREEN_COLUMNS = 80 };

#define ROW(words, arguments, purpose)                                                             \
    { .name = (words), .syntax = (arguments), .summary = (purpose) }

static const Command sim_commands[] = {
    ROW("SIM ADVANCE", "duration", SENTENCE("Lets time pass: 5000, 5s, 2m or 1h.")),
    ROW("SIM CRASH", "client", SENTENCE("Drops a client's connection.")),
    ROW("SIM CLOCK", "duration", SENTENCE("Shifts only the server's wall time, as in -5s.")),
    ROW("SIM RESTART", "", SENTENCE("Kills the server and starts it again.")),
    ROW("SIM POWERCUT", "", SENTENCE("The same, losing what was not synced.")),
    ROW("SIM REPLICA", "lag",
        SENTENCE("Adds a replica that is so far behind, or changes its lag.")),
    ROW("SIM HOLD", "duration", SENTENCE("Lets nothing reach the replica for so long.")),
    ROW("SIM FAILOVER", "", SENTENCE("Kills the server and promotes its replica.")),
    {0},
};

static const Command console_commands[] = {
    ROW("as", "[client]", SENTENCE("Sends the next lines from that client.")),
    ROW("clients", "", SENTENCE("Lists the clients, and says which are blocked.")),
    ROW("undo", "[count]", SENTENCE("Takes back the last command, or the last few.")),
    ROW("save", "file.redis", SENTENCE("Writes this session as a transcript.")),
    ROW("help", "[command]", SENTENCE("Says how a command is written. Tab completes it.")),
    ROW("exit", "", SENTENCE("Leaves, as do quit and Ctrl-D.")),
    {.name = "SIM",
     .syntax = "",
     .summary = SENTENCE("Moves the world."),
     .subcommands = sim_commands},
    {0},
};

static const char *last_word(const char *name) {
    const char *space = strchr(name, ' ');
    return space ? space + 1 : name;
}

static bool starts_with(const char *text, Str prefix) {
    return strlen(text) >= prefix.length && !g_ascii_strncasecmp(text, prefix.data, prefix.length);
}

static const Command *find_row(const Command *rows, Str word) {
    for (; rows && rows->name; rows++)
        if (strlen(last_word(rows->name)) == word.length &&
            starts_with(last_word(rows->name), word))
            return rows;
    return NULL;
}

static const Command *find(const Str *words, size_t count) {
    const Command *command = find_row(console_commands, words[0]);
    if (!command) command = command_find(words[0]);
    const Command *sub = command && count > 1 ? find_row(command->subcommands, words[1]) : NULL;
    return sub ? sub : command;
}

/* Every word that can start a line, ending in NULL. */
static GPtrArray *first_words(void) {
    GPtrArray *names = g_ptr_array_new();
    for (const Command *const *command = command_list(); *command; command++)
        g_ptr_array_add(names, (char *)(*command)->name);
    for (const Command *row = console_commands; row->name; row++)
        g_ptr_array_add(names, (char *)row->name);
    g_ptr_array_add(names, NULL);
    return names;
}

static void append_folded(GString *out, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t line_start = out->len;
    g_string_append_c(out, '#');
    for (char **word = words; *word; word++) {
        size_t used = text_columns(str_of(out->str + line_start));
        if (used + text_columns(str_of(*word)) >= SCREEN_COLUMNS) {
            line_start = out->len + 1;
            g_string_append(out, "\n#  ");
        }
        if (**word) g_string_append_printf(out, " %s", *word);
    }
    g_string_append_c(out, '\n');
}

static void append_syntax(GString *out, const Command *command) {
    g_autofree char *usage = g_strjoin(" ", command->name, command->syntax, NULL);
    if (!command->subcommands) append_folded(out, usage);
    for (const Command *sub = command->subcommands; sub && sub->name; sub++)
        append_syntax(out, sub);
}

void help_append_usage(GString *out, const Str *words, size_t count) {
    const Command *command = find(words, count);
    if (command) {
        append_syntax(out, command);
        return;
    }
    g_autoptr(GPtrArray) names = first_words();
    g_autofree char *typed = g_strndup(words[0].data, words[0].length);
    const char *nearest = text_nearest(typed, (const char *const *)names->pdata);
    if (nearest)
        say_to(out, "# Did you mean {command}?\n", PLACE(command, nearest));
    else
        say_to(out, "# There is no such command here. 'help' lists them.\n");
}

static void append_row(GString *out, const char *usage, const char *purpose) {
    g_string_append_printf(out, "#   %-22s ", usage);
    say_to(out, purpose);
    g_string_append_c(out, '\n');
}

static void append_table(GString *out, const Command *rows) {
    for (; rows->name && !rows->subcommands; rows++) {
        g_autofree char *usage = g_strjoin(" ", rows->name, rows->syntax, NULL);
        append_row(out, usage, rows->summary);
    }
}

static void append_names(GString *out, const char *sentence, bool of_streams) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const Command *const *command = command_list(); *command; command++)
        if (((*command)->name[0] == 'X') == of_streams)
            g_string_append_printf(names, "%s ", (*command)->name);
    g_autofree char *text = say(sentence, PLACE(commands, names->str));
    append_folded(out, text);
}

static void append_overview(GString *out) {
    append_row(out, "bob> COMMAND", SENTENCE("Sends one command from bob."));
    append_table(out, console_commands);
    append_table(out, sim_commands);
    append_names(out, SENTENCE("Streams: {commands}"), true);
    append_names(out, SENTENCE("Others: {commands}"), false);
}

void help_append(GString *out, const Str *words, size_t count) {
    if (count == 0) {
        append_overview(out);
        return;
    }
    help_append_usage(out, words, count);
    const Command *command = find(words, count);
    g_autofree char *summary = command ? say(command->summary) : NULL;
    if (summary) append_folded(out, summary);
}

static void offer(GTree *found, const char *word, Str prefix) {
    if (starts_with(word, prefix)) g_tree_insert(found, g_strdup(word), NULL);
}

static void offer_options(GTree *found, const char *syntax, Str prefix) {
    g_auto(GStrv) words = g_strsplit_set(syntax, " []<>|", -1);
    for (char **word = words; *word; word++)
        if (g_ascii_isupper(**word)) offer(found, *word, prefix);
}

/* Keys, groups, consumers and IDs have all been typed or shown before. */
static void offer_names(GTree *found, Str transcript, Str prefix) {
    g_autofree char *text =
        g_strdelimit(g_strndup(transcript.data, transcript.length), "\"<>", ' ');
    char *rest = NULL;
    for (char *word = strtok_r(text, " \n", &rest); word; word = strtok_r(NULL, " \n", &rest))
        if (!strncmp(word, prefix.data, prefix.length)) offer(found, word, prefix);
}

static gint ignoring_case(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused) {
    return g_ascii_strcasecmp(a, b);
}

char **help_complete(const Str *words, size_t count, Str prefix, Str transcript) {
    if (count && str_is(words[0], "HELP")) words++, count--;
    g_autoptr(GTree) found = g_tree_new_full(ignoring_case, NULL, g_free, NULL);
    const Command *command = count ? find(words, count) : NULL;
    if (count == 0) {
        g_autoptr(GPtrArray) names = first_words();
        for (char **name = (char **)names->pdata; *name; name++) offer(found, *name, prefix);
    } else if (command && command->subcommands) {
        for (const Command *sub = command->subcommands; count == 1 && sub->name; sub++)
            offer(found, last_word(sub->name), prefix);
    } else if (command && prefix.length) {
        offer_options(found, command->syntax, prefix);
        offer_names(found, transcript, prefix);
    }
    g_autoptr(GStrvBuilder) sorted = g_strv_builder_new();
    for (GTreeNode *node = g_tree_node_first(found); node; node = g_tree_node_next(node))
        g_strv_builder_add(sorted, g_tree_node_key(node));
    return g_strv_builder_end(sorted);
}
