#include "command/monitor.h"

#include "base/text.h"
#include "command/table.h"

/* The words of AUTH, and the two that follow HELLO's AUTH. */
static bool is_secret(const Str *words, size_t index) {
    if (str_is(words[0], "AUTH")) return index > 0;
    return str_is(words[0], "HELLO") && index > 2 &&
           (str_is(words[index - 1], "AUTH") || str_is(words[index - 2], "AUTH"));
}

/* Unlike our transcripts, MONITOR escapes every byte that is not ASCII. */
static void append_word(GString *line, Str word) {
    g_autoptr(GString) quoted = g_string_new(" ");
    text_append_quoted(quoted, word);
    for (const char *byte = quoted->str; *byte; byte++) {
        if ((guchar)*byte < 0x80)
            g_string_append_c(line, *byte);
        else
            g_string_append_printf(line, "\\x%02x", (guchar)*byte);
    }
}

/* Redis hides what it counts as administration, which is not quite what a student may not send. */
static bool is_hidden(const Command *command) {
    if (command->flags & COMMAND_WRITE || g_str_has_prefix(command->name, "SCRIPT ")) return false;
    return command->flags & COMMAND_ADMIN || g_str_equal(command->name, "CONFIG GET") ||
           g_str_equal(command->name, "CLIENT NO-EVICT");
}

void monitor_show(Client *sender, const Command *command, const Str *words, size_t count) {
    const Server *server = sender->server;
    if (is_hidden(command)) return;
    const char *address = sender->profile.address ? sender->profile.address : "streamlab";
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%" G_GINT64_FORMAT ".%03d000 [%u %s]", server->now_ms / 1000,
                    (int)(server->now_ms % 1000), sender->database,
                    sender->is_in_script ? "lua" : address);
    for (size_t i = 0; i < count; i++)
        append_word(line, is_secret(words, i) ? STR("(redacted)") : words[i]);
    for (const GList *link = server->monitors; link; link = link->next)
        reply_text(client_mailbox(link->data, sender), REPLY_STATUS, str_of_buffer(line));
}

bool monitor_is(const Client *client) {
    return g_list_find(client->server->monitors, client) != NULL;
}

void monitor_forget(Client *client) {
    client->server->monitors = g_list_remove(client->server->monitors, client);
}

static void monitor(Call *call) {
    if (call->client->transaction.executing) {
        reply_error(call->out, "ERR MONITOR isn't allowed for DENY BLOCKING client");
        return;
    }
    monitor_forget(call->client);
    call->server->monitors = g_list_append(call->server->monitors, call->client);
    call->server->takes_long_path = true;
    reply_ok(call->out);
}

const Command monitor_commands[] = {
    {"MONITOR", monitor, 1, COMMAND_ADMIN | COMMAND_NO_SCRIPT, "",
     "Receive a line for each command that the server runs.", NULL},
    {0},
};
