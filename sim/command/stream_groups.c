/* XGROUP: making and removing groups and consumers. */
#include "command/streams.h"
#include "command/waiters.h"

/* The stream that word 2 names, which may be missing only if it is about to be made. */
static bool find_stream(Call *call, bool may_create, Stream **stream) {
    if (!call_stream(call, 2, stream)) return false;
    if (*stream || may_create) return true;
    call_fail(call, "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you "
                    "may want to use the MKSTREAM option to create an empty stream automatically.");
    return false;
}

static bool find_group(Call *call, Group **group) {
    Stream *stream;
    return find_stream(call, false, &stream) && call_group_of(call, stream, group);
}

/* MKSTREAM is an option only where there is somewhere to put it. */
static bool parse_options(Call *call, int64_t *entries_read, bool *make_stream) {
    for (size_t i = 5; i < call->count; i++) {
        if (make_stream && str_is(call->words[i], "MKSTREAM")) {
            *make_stream = true;
        } else if (i + 1 < call->count && str_is(call->words[i], "ENTRIESREAD")) {
            if (!call_int(call, ++i, entries_read)) return false;
            if (*entries_read < UNKNOWN)
                return call_fail(call, "ERR value for ENTRIESREAD must be positive or -1");
        } else {
            return call_fail_subcommand(call);
        }
    }
    return true;
}

static void create(Call *call) {
    int64_t entries_read = UNKNOWN;
    bool make_stream = false;
    Stream *stream;
    if (!parse_options(call, &entries_read, &make_stream) ||
        !find_stream(call, make_stream, &stream))
        return;
    if (call->count > 8) {
        call_fail_subcommand(call);
        return;
    }
    StreamId position = stream ? stream->last_id : ID_MIN;
    if (!str_is(call->words[4], "$") && !call_id(call, 4, &position)) return;
    if (!stream) stream = call_create_stream(call, call->words[2]);
    if (group_find(stream, call->words[3])) {
        call_fail(call, "BUSYGROUP Consumer Group name already exists");
        return;
    }
    group_create(stream, call->words[3], position, entries_read);
    call->wrote = true;
    reply_ok(call->out);
}

static void setid(Call *call) {
    int64_t entries_read = UNKNOWN;
    Group *group;
    if (!parse_options(call, &entries_read, NULL) || !find_group(call, &group)) return;
    if (call->count > 7) {
        call_fail_subcommand(call);
        return;
    }
    StreamId position = group->stream->last_id;
    if (!str_is(call->words[4], "$") && !call_id_or_end(call, 4, 0, &position)) return;
    group_set_position(group, position, entries_read);
    call->wrote = true;
    reply_ok(call->out);
}

static void destroy(Call *call) {
    Stream *stream;
    if (!find_stream(call, false, &stream)) return;
    Group *group = group_find(stream, call->words[3]);
    if (group) {
        group_destroy(group);
        waiters_signal(call->server, stream->key);
        call->wrote = true;
    }
    reply_int(call->out, call->wrote);
}

static void createconsumer(Call *call) {
    Group *group;
    if (!find_group(call, &group)) return;
    if (!consumer_find(group, call->words[4])) {
        log_consumer(call, group, consumer_create(group, call->words[4], call->now_ms));
        call->wrote = call->logged = true;
    }
    reply_int(call->out, call->wrote);
}

static void delconsumer(Call *call) {
    Group *group;
    if (!find_group(call, &group)) return;
    Consumer *consumer = consumer_find(group, call->words[4]);
    reply_int(call->out, consumer ? (int64_t)consumer->pending.length : 0);
    if (!consumer) return;
    consumer_delete(group, consumer, call->now_ms);
    call->wrote = true;
}

static const Command subcommands[] = {
    {"XGROUP CREATE", create, -5, COMMAND_WRITE | COMMAND_CONSUMERS | COMMAND_GROWS,
     "key group id|$ [MKSTREAM] [ENTRIESREAD count]",
     "Make a group that will be given the entries after this ID.", NULL},
    {"XGROUP SETID", setid, -5, COMMAND_WRITE | COMMAND_CONSUMERS,
     "key group id|$ [ENTRIESREAD count]", "Move a group's position, back or forth.", NULL},
    {"XGROUP DESTROY", destroy, 4, COMMAND_WRITE | COMMAND_CONSUMERS, "key group",
     "Remove a group, with its consumers and its pending list.", NULL},
    {"XGROUP CREATECONSUMER", createconsumer, 5, COMMAND_WRITE | COMMAND_CONSUMERS | COMMAND_GROWS,
     "key group consumer", "Add a consumer before its first read.", NULL},
    {"XGROUP DELCONSUMER", delconsumer, 5, COMMAND_WRITE | COMMAND_CONSUMERS, "key group consumer",
     "Remove a consumer. Its pending entries are forgotten, not handed on.", NULL},
    {"XGROUP HELP", command_help, 2, 0, "", "List these subcommands.", NULL},
    {0},
};

const Command stream_group_commands[] = {
    {"XGROUP", NULL, -2, 0, "subcommand ...", "Manage groups and their consumers.", subcommands},
    {0},
};
