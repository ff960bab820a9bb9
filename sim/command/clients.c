#include "command/clients.h"

#include "command/monitor.h"
#include "command/pubsub.h"
#include "command/server.h"
#include "command/waiters.h"

bool clients_check_label(Call *call, Str what, Str label) {
    for (size_t i = 0; i < label.length; i++) {
        if (g_ascii_isgraph(label.data[i])) continue;
        reply_error(call->out, "ERR %.*s cannot contain spaces, newlines or special characters.",
                    STR_ARG(what));
        return false;
    }
    return true;
}

void clients_set_label(char **slot, Str label) {
    g_free(*slot);
    *slot = label.length ? g_strndup(label.data, label.length) : NULL;
}

void clients_close(Client *client) {
    if (client->waiter) waiters_remove(client);
    pubsub_forget(client);
    monitor_forget(client);
    client->closing = true;
    client_notify(client);
}

void client_set_address(Client *client, const char *address) {
    clients_set_label(&client->profile.address, str_of(address));
}

Client *server_find_client(const Server *server, const char *name) {
    for (GList *link = server->clients.head; link; link = link->next)
        if (g_strcmp0(((Client *)link->data)->profile.name, name) == 0) return link->data;
    return NULL;
}

static const char *or_empty(const char *label) {
    return label ? label : "";
}

static void id(Call *call) {
    reply_int(call->out, (int64_t)call->client->id);
}

static void getname(Call *call) {
    const char *name = call->client->profile.name;
    if (name)
        reply_bulk(call->out, str_of(name));
    else
        reply_nil(call->out);
}

/* The label is the last word. */
static void relabel(Call *call, Str what, char **slot) {
    if (!clients_check_label(call, what, call->words[call->count - 1])) return;
    clients_set_label(slot, call->words[call->count - 1]);
    reply_ok(call->out);
}

static void setname(Call *call) {
    relabel(call, STR("Client names"), &call->client->profile.name);
}

static void setinfo(Call *call) {
    Str attribute = call->words[2];
    if (str_is(attribute, "LIB-NAME"))
        relabel(call, attribute, &call->client->profile.library);
    else if (str_is(attribute, "LIB-VER"))
        relabel(call, attribute, &call->client->profile.library_version);
    else
        reply_error(call->out, "ERR Unrecognized option '%.*s'", STR_ARG(attribute));
}

/* Both switches concern eviction, and the model evicts nothing. */
static void eviction_switch(Call *call) {
    if (str_is(call->words[2], "ON") || str_is(call->words[2], "OFF"))
        reply_ok(call->out);
    else
        call_fail(call, ERROR_SYNTAX);
}

static void describe(GString *out, const Client *client) {
    const Profile *profile = &client->profile;
    const Transaction *transaction = &client->transaction;
    int64_t now_ms = client->server->now_ms;
    g_string_append_printf(out, "id=%" G_GUINT64_FORMAT " addr=%s name=%s", client->id,
                           or_empty(profile->address), or_empty(profile->name));
    g_string_append_printf(out, " age=%" G_GINT64_FORMAT " idle=%" G_GINT64_FORMAT " flags=",
                           (now_ms - profile->born_ms) / 1000, (now_ms - profile->seen_ms) / 1000);
    if (monitor_is(client)) g_string_append_c(out, 'O');
    if (client->subscriptions) g_string_append_c(out, 'P');
    if (transaction->open) g_string_append_c(out, 'x');
    if (client->waiter) g_string_append_c(out, 'b');
    if (out->str[out->len - 1] == '=') g_string_append_c(out, 'N');
    int queued = transaction->queued ? (int)transaction->queued->len : 0;
    g_string_append_printf(out, " db=%u sub=%zu psub=%zu ssub=0 multi=%d watch=%u",
                           client->database, pubsub_count(client->topics[TOPIC_CHANNEL]),
                           pubsub_count(client->topics[TOPIC_PATTERN]),
                           transaction->open ? queued : -1,
                           transaction->watches ? g_hash_table_size(transaction->watches) : 0);
    /* The model has none of these buffers, but redis-py cannot read the line without them. */
    g_string_append(out, " qbuf=0 qbuf-free=0 argv-mem=0 obl=0 oll=0 omem=0 tot-mem=0");
    g_autofree char *command = profile->command ? command_redis_name(profile->command) : NULL;
    g_string_append_printf(out, " cmd=%s user=default resp=%d lib-name=%s lib-ver=%s\n",
                           command ? command : "NULL", client->resp3 ? 3 : 2,
                           or_empty(profile->library), or_empty(profile->library_version));
}

static void info(Call *call) {
    g_autoptr(GString) text = g_string_new(NULL);
    describe(text, call->client);
    reply_text(call->out, REPLY_VERBATIM, str_of_buffer(text));
}

static Client *find_by_id(const Server *server, int64_t wanted) {
    for (GList *link = server->clients.head; link; link = link->next)
        if (((Client *)link->data)->id == (uint64_t)wanted) return link->data;
    return NULL;
}

/* Which clients LIST and KILL mean. What is zero or NULL leaves none out. */
typedef struct {
    int64_t id;
    const Str *type, *address;
    const Client *spared;
} ClientFilter;

static bool matches(const ClientFilter *filter, const Client *client) {
    return client != filter->spared && !client->closing &&
           (!filter->id || client->id == (uint64_t)filter->id) &&
           (!filter->type || str_is(*filter->type, client->subscriptions ? "PUBSUB" : "NORMAL")) &&
           (!filter->address || (client->profile.address &&
                                 str_equal(*filter->address, str_of(client->profile.address))));
}

static bool parse_type(Call *call, size_t index, ClientFilter *filter) {
    static const char *const types[] = {"NORMAL", "PUBSUB", "MASTER", "REPLICA", "SLAVE"};
    filter->type = &call->words[index];
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (str_is(*filter->type, types[i])) return true;
    reply_error(call->out, "ERR Unknown client type '%.*s'", STR_ARG(*filter->type));
    return false;
}

static bool describe_by_ids(Call *call, GString *text) {
    for (size_t i = 3; i < call->count; i++) {
        int64_t wanted;
        if (!call_int_or(call, i, &wanted, "ERR Invalid client ID")) return false;
        const Client *client = find_by_id(call->server, wanted);
        if (client) describe(text, client);
    }
    return true;
}

static bool describe_by_type(Call *call, GString *text) {
    ClientFilter filter = {0};
    if (call->count > 2 && (call->count != 4 || !str_is(call->words[2], "TYPE")))
        return call_fail(call, ERROR_SYNTAX);
    if (call->count > 2 && !parse_type(call, 3, &filter)) return false;
    for (GList *link = call->server->clients.head; link; link = link->next)
        if (matches(&filter, link->data)) describe(text, link->data);
    return true;
}

static void list(Call *call) {
    g_autoptr(GString) text = g_string_new(NULL);
    bool by_ids = call->count > 3 && str_is(call->words[2], "ID");
    if ((by_ids ? describe_by_ids : describe_by_type)(call, text))
        reply_text(call->out, REPLY_VERBATIM, str_of_buffer(text));
}

static bool parse_filter(Call *call, ClientFilter *filter) {
    *filter = (ClientFilter){.spared = call->client};
    for (size_t i = 2; i < call->count; i += 2) {
        if (i + 1 == call->count) return call_fail(call, ERROR_SYNTAX);
        Str name = call->words[i], value = call->words[i + 1];
        if (str_is(name, "ID")) {
            if (!str_to_int(value, &filter->id) || filter->id <= 0)
                return call_fail(call, "ERR client-id should be greater than 0");
        } else if (str_is(name, "TYPE")) {
            if (!parse_type(call, i + 1, filter)) return false;
        } else if (str_is(name, "ADDR")) {
            filter->address = &call->words[i + 1];
        } else if (str_is(name, "SKIPME") && (str_is(value, "YES") || str_is(value, "NO"))) {
            filter->spared = str_is(value, "YES") ? call->client : NULL;
        } else {
            return call_fail(call, ERROR_SYNTAX);
        }
    }
    return true;
}

static void kill_clients(Call *call) {
    bool old_form = call->count == 3;
    ClientFilter filter = {.address = &call->words[2]};
    if (!old_form && !parse_filter(call, &filter)) return;
    int64_t killed = 0;
    for (GList *link = call->server->clients.head; link; link = link->next) {
        if (!matches(&filter, link->data)) continue;
        clients_close(link->data);
        killed++;
    }
    if (!old_form)
        reply_int(call->out, killed);
    else if (killed)
        reply_ok(call->out);
    else
        call_fail(call, "ERR No such client");
}

static void unblock(Call *call) {
    if (call->count > 4) {
        call_fail_subcommand(call);
        return;
    }
    Str reason = call->count == 4 ? call->words[3] : STR("TIMEOUT");
    if (!str_is(reason, "TIMEOUT") && !str_is(reason, "ERROR")) {
        call_fail(call, "ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        return;
    }
    int64_t wanted;
    if (!call_int(call, 2, &wanted)) return;
    Client *client = find_by_id(call->server, wanted);
    bool blocked = client && client->waiter;
    reply_int(call->out, blocked);
    if (!blocked) return;
    if (str_is(reason, "ERROR")) {
        waiters_fail(client, "UNBLOCKED client unblocked via CLIENT UNBLOCK");
    } else {
        waiters_time_out(client);
    }
    client_notify(client);
}

static const Command subcommands[] = {
    {"CLIENT GETNAME", getname, 2, COMMAND_NO_SCRIPT, "", "Read this connection's name.", NULL},
    {"CLIENT HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {"CLIENT ID", id, 2, COMMAND_NO_SCRIPT, "", "Read this connection's number.", NULL},
    {"CLIENT INFO", info, 2, COMMAND_NO_SCRIPT, "", "Describe this connection.", NULL},
    {"CLIENT KILL", kill_clients, -3, COMMAND_ADMIN | COMMAND_NO_SCRIPT,
     "[ID id] [TYPE type] [ADDR address] [SKIPME YES|NO]", "Close connections.", NULL},
    {"CLIENT LIST", list, -2, COMMAND_ADMIN | COMMAND_NO_SCRIPT, "[TYPE type|ID id [id ...]]",
     "Describe every connection.", NULL},
    {"CLIENT NO-EVICT", eviction_switch, 3, COMMAND_NO_SCRIPT, "ON|OFF",
     "Spare this connection when memory is short, which it never is here.", NULL},
    {"CLIENT NO-TOUCH", eviction_switch, 3, COMMAND_NO_SCRIPT, "ON|OFF",
     "Keep reads from delaying eviction, which never happens here.", NULL},
    {"CLIENT SETINFO", setinfo, 4, COMMAND_NO_SCRIPT, "LIB-NAME|LIB-VER label",
     "Say which library this connection uses.", NULL},
    {"CLIENT SETNAME", setname, 3, COMMAND_NO_SCRIPT, "name",
     "Name this connection, for SIM CRASH too.", NULL},
    {"CLIENT UNBLOCK", unblock, -3, COMMAND_ADMIN | COMMAND_NO_SCRIPT, "id [TIMEOUT|ERROR]",
     "End another connection's blocking command.", NULL},
    {0},
};

const Command client_commands[] = {
    {"CLIENT", NULL, -2, 0, "subcommand", "Name, list and close connections.", subcommands},
    {0},
};
