#include "command/monitor.h"

#include "base/text.h"
#include "command/table.h"

/* The words of AUTH, and the two that follow HELLO's AUTH. */
static bool is_secret(const Str *words, size_t index) {
    if (str_is(words[0], "AUTH")) return index > 0;
    return str_is(words[0], "HELLO") && index > 2 &&
           (str_is(words[index - 1], "AUTH") || str_is(words[index - 2], "AUTH"));
}

void monitor_show(Client *sender, const Command *command, const Str *words, size_t count) {
    const Server *server = sender->server;
    bool is_flush = command->flags & COMMAND_WRITE || str_is(words[0], "SCRIPT");
    if ((command->flags & COMMAND_ADMIN && !is_flush) || str_is(words[0], "CONFIG")) return;
    const char *address = sender->profile.address ? sender->profile.address : "streamlab";
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%" G_GINT64_FORMAT ".%03d000 [%u %s]", server->now_ms / 1000,
                    (int)(server->now_ms % 1000), sender->database,
                    sender->is_in_script ? "lua" : address);
    for (size_t i = 0; i < count; i++)
        text_append_quoted(g_string_append_c(line, ' '),
                           is_secret(words, i) ? STR("(redacted)") : words[i]);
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
