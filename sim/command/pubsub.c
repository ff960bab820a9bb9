#include "command/pubsub.h"

#include "base/glob.h"
#include "command/call.h"

/* A topic is a channel or a pattern, and each kind has its trees. The server's leads from a name to
 * a queue of clients, and a client's from the same name to its link in that queue. Neither tree
 * exists while it would be empty. */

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

static void join(Client *client, TopicKind kind, Str topic) {
    if (lookup(client->topics[kind], topic)) return;
    GTree **audiences = &client->server->audiences[kind];
    GQueue *subscribers = lookup(*audiences, topic);
    if (!subscribers) insert(audiences, topic, subscribers = g_queue_new());
    g_queue_push_tail(subscribers, client);
    insert(&client->topics[kind], topic, subscribers->tail);
    client->subscriptions++;
}

static void leave(Client *client, TopicKind kind, Str topic) {
    GList *link = lookup(client->topics[kind], topic);
    if (!link) return;
    GTree **audiences = &client->server->audiences[kind];
    GQueue *subscribers = lookup(*audiences, topic);
    g_queue_delete_link(subscribers, link);
    if (g_queue_is_empty(subscribers)) {
        g_queue_free(subscribers);
        erase(audiences, topic);
    }
    erase(&client->topics[kind], topic);
    client->subscriptions--;
}

static GTreeNode *first_of(GTree *topics) {
    return topics ? g_tree_node_first(topics) : NULL;
}

static Str name_of(GTreeNode *topic) {
    return *(Str *)g_tree_node_key(topic);
}

size_t pubsub_count(GTree *topics) {
    return topics ? (size_t)g_tree_nnodes(topics) : 0;
}

void pubsub_forget(Client *client) {
    for (TopicKind kind = 0; kind < TOPIC_KINDS; kind++)
        while (client->topics[kind]) leave(client, kind, name_of(first_of(client->topics[kind])));
}

/* `topic` may be NULL. */
static void confirm(Call *call, const Str *topic) {
    g_autofree char *what = command_redis_name(call->command);
    reply_open(call->out, REPLY_PUSH, 3);
    reply_bulk(call->out, str_of(what));
    reply_bulk_or_nil(call->out, topic);
    reply_int(call->out, (int64_t)call->client->subscriptions);
}

static TopicKind kind_of(const Call *call) {
    return call->command->name[0] == 'P' ? TOPIC_PATTERN : TOPIC_CHANNEL;
}

static void subscribe(Call *call) {
    for (size_t i = 1; i < call->count; i++) {
        join(call->client, kind_of(call), call->words[i]);
        confirm(call, &call->words[i]);
    }
}

static void unsubscribe_from(Call *call, Str topic) {
    g_autofree Str *name = str_new(topic); /* leaving may free the original */
    leave(call->client, kind_of(call), *name);
    confirm(call, name);
}

static void unsubscribe(Call *call) {
    for (size_t i = 1; i < call->count; i++) unsubscribe_from(call, call->words[i]);
    if (call->count > 1) return;
    GTree **topics = &call->client->topics[kind_of(call)];
    if (!*topics) confirm(call, NULL);
    while (*topics) unsubscribe_from(call, name_of(first_of(*topics)));
}

/* `pattern` is what they subscribed to, or NULL if that is the channel. Returns how many they are.
 */
static int64_t send_to(Call *call, const GQueue *subscribers, const Str *pattern) {
    for (const GList *link = subscribers->head; link; link = link->next) {
        GString *out = client_mailbox(link->data, call->client);
        reply_open(out, REPLY_PUSH, pattern ? 4 : 3);
        reply_bulk(out, pattern ? STR("pmessage") : STR("message"));
        if (pattern) reply_bulk(out, *pattern);
        reply_bulk(out, call->words[1]);
        reply_bulk(out, call->words[2]);
    }
    return subscribers->length;
}

static void publish(Call *call) {
    GTree **audiences = call->server->audiences;
    const GQueue *subscribers = lookup(audiences[TOPIC_CHANNEL], call->words[1]);
    int64_t sent = subscribers ? send_to(call, subscribers, NULL) : 0;
    for (GTreeNode *at = first_of(audiences[TOPIC_PATTERN]); at; at = g_tree_node_next(at))
        if (glob_matches(name_of(at), call->words[1]))
            sent += send_to(call, g_tree_node_value(at), g_tree_node_key(at));
    call_log_message(call);
    reply_int(call->out, sent);
}

void pubsub_deliver_own(Client *client) {
    g_autoptr(GString) messages = g_steal_pointer(&client->own_messages);
    buffer_add(client->inbox, messages->str, messages->len);
}

/* PUBSUB. No client can subscribe to a shard's channel, so there are none of those. */

static GTree *channels_asked_about(const Call *call) {
    bool is_shard = g_str_has_prefix(call->command->name, "PUBSUB SHARD");
    return is_shard ? NULL : call->server->audiences[TOPIC_CHANNEL];
}

static void list_channels(Call *call) {
    if (call->count > 3) {
        call_fail_subcommand(call);
        return;
    }
    size_t opened = reply_array(call->out, 0), count = 0;
    for (GTreeNode *at = first_of(channels_asked_about(call)); at; at = g_tree_node_next(at)) {
        if (call->count == 3 && !glob_matches(call->words[2], name_of(at))) continue;
        reply_bulk(call->out, name_of(at));
        reply_recount(call->out, opened, ++count);
    }
}

static void count_subscribers(Call *call) {
    reply_array(call->out, 2 * (call->count - 2));
    for (size_t i = 2; i < call->count; i++) {
        const GQueue *subscribers = lookup(channels_asked_about(call), call->words[i]);
        reply_bulk(call->out, call->words[i]);
        reply_int(call->out, subscribers ? subscribers->length : 0);
    }
}

static void count_patterns(Call *call) {
    reply_int(call->out, (int64_t)pubsub_count(call->server->audiences[TOPIC_PATTERN]));
}

static const Command subcommands[] = {
    {"PUBSUB CHANNELS", list_channels, -2, 0, "[pattern]",
     "List the channels that have subscribers.", NULL},
    {"PUBSUB HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {"PUBSUB NUMPAT", count_patterns, 2, 0, "", "Count the patterns that have subscribers.", NULL},
    {"PUBSUB NUMSUB", count_subscribers, -2, 0, "[channel ...]",
     "Count the subscribers of each channel.", NULL},
    {"PUBSUB SHARDCHANNELS", list_channels, -2, 0, "[pattern]",
     "List a shard's channels; the model has none.", NULL},
    {"PUBSUB SHARDNUMSUB", count_subscribers, -2, 0, "[channel ...]",
     "Count the subscribers of a shard's channels.", NULL},
    {0},
};

const Command pubsub_commands[] = {
    {"PUBLISH", publish, 3, COMMAND_PUBLISHES, "channel message",
     "Send a message to whoever is subscribed now, and count them.", NULL},
    {"SUBSCRIBE", subscribe, -2, COMMAND_SUBSCRIBED | COMMAND_GROWS | COMMAND_NO_SCRIPT,
     "channel [channel ...]", "Receive what is published on these channels from now on.", NULL},
    {"UNSUBSCRIBE", unsubscribe, -1, COMMAND_SUBSCRIBED | COMMAND_NO_SCRIPT, "[channel ...]",
     "Stop receiving from these channels, or from all.", NULL},
    {"PSUBSCRIBE", subscribe, -2, COMMAND_SUBSCRIBED | COMMAND_GROWS | COMMAND_NO_SCRIPT,
     "pattern [pattern ...]", "Receive what is published on any channel that matches.", NULL},
    {"PUNSUBSCRIBE", unsubscribe, -1, COMMAND_SUBSCRIBED | COMMAND_NO_SCRIPT, "[pattern ...]",
     "Stop receiving by these patterns, or by all.", NULL},
    {"PUBSUB", NULL, -2, 0, "subcommand ...", "Ask who is subscribed.", subcommands},
    {0},
};
