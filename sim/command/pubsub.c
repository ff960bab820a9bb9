#include "command/pubsub.h"

#include "command/call.h"

/* The server's tree leads from a channel's name to a queue of clients, and a client's from the same
 * name to its link in that queue. Neither tree exists while it would be empty. */

static gpointer lookup(GTree *tree, Str channel) {
    return tree ? g_tree_lookup(tree, &channel) : NULL;
}

static void insert(GTree **tree, Str channel, gpointer value) {
    if (!*tree) *tree = g_tree_new_full(str_key_compare, NULL, g_free, NULL);
    g_tree_insert(*tree, str_new(channel), value);
}

static void erase(GTree **tree, Str channel) {
    g_tree_remove(*tree, &channel);
    if (g_tree_nnodes(*tree) == 0) g_tree_unref(g_steal_pointer(tree));
}

static void join(Client *client, Str channel) {
    if (lookup(client->subscriptions, channel)) return;
    GQueue *subscribers = lookup(client->server->channels, channel);
    if (!subscribers) insert(&client->server->channels, channel, subscribers = g_queue_new());
    g_queue_push_tail(subscribers, client);
    insert(&client->subscriptions, channel, subscribers->tail);
}

static void leave(Client *client, Str channel) {
    GList *link = lookup(client->subscriptions, channel);
    if (!link) return;
    GQueue *subscribers = lookup(client->server->channels, channel);
    g_queue_delete_link(subscribers, link);
    if (g_queue_is_empty(subscribers)) {
        g_queue_free(subscribers);
        erase(&client->server->channels, channel);
    }
    erase(&client->subscriptions, channel);
}

static Str first_channel(const Client *client) {
    return *(Str *)g_tree_node_key(g_tree_node_first(client->subscriptions));
}

size_t pubsub_count(const Client *client) {
    return client->subscriptions ? (size_t)g_tree_nnodes(client->subscriptions) : 0;
}

void pubsub_forget(Client *client) {
    while (client->subscriptions) leave(client, first_channel(client));
}

/* `channel` may be NULL. */
static void confirm(Call *call, Str what, const Str *channel) {
    reply_open(call->out, REPLY_PUSH, 3);
    reply_bulk(call->out, what);
    reply_bulk_or_nil(call->out, channel);
    reply_int(call->out, (int64_t)pubsub_count(call->client));
}

static void subscribe(Call *call) {
    for (size_t i = 1; i < call->count; i++) {
        join(call->client, call->words[i]);
        confirm(call, STR("subscribe"), &call->words[i]);
    }
}

static void unsubscribe_from(Call *call, Str channel) {
    g_autofree Str *name = str_new(channel); /* leaving may free the original */
    leave(call->client, *name);
    confirm(call, STR("unsubscribe"), name);
}

static void unsubscribe(Call *call) {
    for (size_t i = 1; i < call->count; i++) unsubscribe_from(call, call->words[i]);
    if (call->count > 1) return;
    if (!call->client->subscriptions) confirm(call, STR("unsubscribe"), NULL);
    while (call->client->subscriptions) unsubscribe_from(call, first_channel(call->client));
}

static void publish(Call *call) {
    const GQueue *subscribers = lookup(call->server->channels, call->words[1]);
    for (const GList *link = subscribers ? subscribers->head : NULL; link; link = link->next) {
        Client *client = link->data;
        if (client == call->client && !client->own_messages)
            client->own_messages = g_string_new(NULL);
        GString *out = client == call->client ? client->own_messages : client->inbox;
        reply_open(out, REPLY_PUSH, 3);
        reply_bulk(out, STR("message"));
        reply_bulk(out, call->words[1]);
        reply_bulk(out, call->words[2]);
        client_notify(client);
    }
    call_log_message(call);
    reply_int(call->out, subscribers ? subscribers->length : 0);
}

void pubsub_deliver_own(Client *client) {
    g_autoptr(GString) messages = g_steal_pointer(&client->own_messages);
    buffer_add(client->inbox, messages->str, messages->len);
}

const Command pubsub_commands[] = {
    {"PUBLISH", publish, 3, COMMAND_PUBLISHES, "channel message",
     "Send a message to whoever is subscribed now, and count them.", NULL},
    {"SUBSCRIBE", subscribe, -2, COMMAND_SUBSCRIBED | COMMAND_GROWS | COMMAND_NO_SCRIPT,
     "channel [channel ...]", "Receive what is published on these channels from now on.", NULL},
    {"UNSUBSCRIBE", unsubscribe, -1, COMMAND_SUBSCRIBED | COMMAND_NO_SCRIPT, "[channel ...]",
     "Stop receiving from these channels, or from all.", NULL},
    {0},
};
