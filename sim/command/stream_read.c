/* XREAD and XREADGROUP. */
#include "command/streams.h"
#include "command/waiters.h"

#define NO_CLAIM (-1)
#define NO_BLOCK (-1)

typedef struct {
    bool in_group, names_group, no_ack;
    Str group, consumer;
    size_t most;
    int64_t block_ms, claim_idle_ms;
    size_t first_key, key_count; /* the IDs follow the keys */
} ReadOptions;

/* One of the streams that are read. */
typedef struct {
    Stream *stream;
    Group *group;
    StreamId after; /* in a group, ID_MAX stands for `>` */
} Reading;

static bool parse_claim(Call *call, size_t at, int64_t *idle_ms) {
    return call_int_or(call, at, idle_ms, "ERR min-idle-time is not an integer or out of range") &&
           (*idle_ms >= 0 || call_fail(call, "ERR min-idle-time must be a positive integer"));
}

static bool needs_group(Call *call, const ReadOptions *options, const char *option) {
    if (!options->in_group)
        reply_error(call->out,
                    "ERR The %s option is only supported by XREADGROUP. You called XREAD instead.",
                    option);
    return options->in_group;
}

static bool parse_keys(Call *call, size_t first, ReadOptions *options) {
    options->first_key = first;
    options->key_count = (call->count - first) / 2;
    if ((call->count - first) % 2)
        return call_fail(call, options->in_group
                                   ? "ERR Unbalanced 'xreadgroup' list of streams: for each stream "
                                     "key an ID or '>' must be specified."
                                   : "ERR Unbalanced 'xread' list of streams: for each stream key "
                                     "an ID, '+', or '$' must be specified.");
    return !options->in_group || options->names_group ||
           call_fail(call, "ERR Missing GROUP option for XREADGROUP");
}

static bool parse_options(Call *call, bool in_group, ReadOptions *options) {
    *options = (ReadOptions){
        .in_group = in_group, .most = SIZE_MAX, .block_ms = NO_BLOCK, .claim_idle_ms = NO_CLAIM};
    for (size_t i = 1; i < call->count; i++) {
        Str word = call->words[i];
        size_t more = call->count - i - 1;
        if (more && str_is(word, "STREAMS")) return parse_keys(call, i + 1, options);
        if (more >= 2 && str_is(word, "GROUP")) {
            if (!needs_group(call, options, "GROUP")) return false;
            options->names_group = true;
            options->group = call->words[++i];
            options->consumer = call->words[++i];
        } else if (more && str_is(word, "COUNT")) {
            int64_t most;
            if (!call_int(call, ++i, &most)) return false;
            options->most = most > 0 ? (size_t)most : SIZE_MAX;
        } else if (more && str_is(word, "BLOCK")) {
            if (!call_timeout(call, ++i, &options->block_ms)) return false;
        } else if (more && str_is(word, "CLAIM")) {
            if (!needs_group(call, options, "CLAIM") ||
                !parse_claim(call, ++i, &options->claim_idle_ms))
                return false;
        } else if (str_is(word, "NOACK")) {
            if (!needs_group(call, options, "NOACK")) return false;
            options->no_ack = true;
        } else {
            break;
        }
    }
    call_fail(call, ERROR_SYNTAX);
    return false;
}

static bool parse_plain_id(Call *call, size_t at, Reading *reading) {
    Str word = call->words[at];
    const Stream *stream = reading->stream;
    if (str_is(word, ">"))
        return call_fail(call, "ERR The > ID can be specified only when calling XREADGROUP using "
                               "the GROUP <group> <consumer> option.");
    if (str_is(word, "$")) {
        reading->after = stream ? stream->last_id : ID_MIN;
    } else if (str_is(word, "+")) {
        reading->after = stream ? stream_seek_back(stream, ID_MAX).id : ID_MIN;
        id_decrement(&reading->after);
    } else {
        return call_id(call, at, &reading->after);
    }
    return true;
}

static bool parse_group_id(Call *call, size_t at, Reading *reading) {
    Str word = call->words[at];
    if (str_is(word, "$") || str_is(word, "+")) {
        reply_error(call->out,
                    "ERR The %c ID is meaningless in the context of XREADGROUP: you want to read "
                    "the history of this consumer by specifying a proper ID, or use the > ID to "
                    "get new messages. The %c ID would just return an empty result set.",
                    word.data[0], word.data[0]);
        return false;
    }
    reading->after = ID_MAX;
    return str_is(word, ">") || call_id(call, at, &reading->after);
}

static bool parse_reading(Call *call, const ReadOptions *options, size_t index, Reading *reading) {
    size_t key_at = options->first_key + index, id_at = key_at + options->key_count;
    if (!call_stream(call, key_at, &reading->stream)) return false;
    if (!options->in_group) return parse_plain_id(call, id_at, reading);
    reading->group = reading->stream ? group_find(reading->stream, options->group) : NULL;
    if (reading->group) return parse_group_id(call, id_at, reading);
    reply_error(call->out,
                "NOGROUP No such key '%.*s' or consumer group '%.*s' in XREADGROUP with GROUP "
                "option",
                STR_ARG(call->words[key_at]), STR_ARG(options->group));
    return false;
}

/* Each of the two kinds of read appends an array of entries, and says whether to keep it. */

static bool read_plain(Call *call, ReadOptions *options, const Reading *reading) {
    Entry entry = stream_seek_after(reading->stream, reading->after);
    size_t count = reply_entries(call->out, entry, ID_MAX, options->most, false);
    for (size_t i = 0; i < count; i++, entry_next(&entry))
        stream_report(reading->stream, &(Change){CHANGE_READ, entry.id, .idle_ms = -1});
    return count > 0;
}

static void receive_again(Reader *reader, const Delivery *delivery) {
    GString *out = ((Replier *)reader)->call->out;
    if (delivery->entry.node) {
        reply_entry(out, delivery->entry);
        return;
    }
    reply_array(out, 2);
    reply_id(out, delivery->id);
    reply_nil_array(out);
}

static void receive_new(Reader *reader, const Delivery *delivery) {
    Call *call = ((Replier *)reader)->call;
    reply_entry(call->out, delivery->entry);
    if (delivery->pending) log_pending(call, reader->group, delivery);
}

static void receive_with_past(Reader *reader, const Delivery *delivery) {
    GString *out = ((Replier *)reader)->call->out;
    size_t opened = out->len;
    receive_new(reader, delivery);
    reply_recount(out, opened, 4);
    reply_int(out, delivery->idle_ms);
    reply_int(out, delivery->deliveries);
}

static Consumer *arrive(Call *call, Group *group, Str name) {
    bool is_new;
    Consumer *consumer = consumer_arrive(group, name, call->now_ms, &is_new);
    if (is_new) log_consumer(call, group, consumer);
    call->wrote |= is_new;
    call_count_changes(call, is_new);
    return consumer;
}

static bool read_in_group(Call *call, ReadOptions *options, const Reading *reading) {
    Group *group = reading->group;
    Replier replier = {{group, arrive(call, group, options->consumer), call->now_ms, receive_new},
                       .call = call};
    Reader *reader = &replier.reader;
    size_t opened = reply_array(call->out, 0), count = 0;
    bool is_history = !id_equal(reading->after, ID_MAX);
    if (is_history) {
        /* Redis does not log this, so a restart forgets what it did to counts and times. */
        reader->receive = receive_again;
        count = deliver_history(reader, reading->after, options->most);
        options->claim_idle_ms = NO_CLAIM; /* for the streams named after this one too */
    } else {
        if (options->claim_idle_ms != NO_CLAIM) {
            reader->receive = receive_with_past;
            count = deliver_idle(reader, options->claim_idle_ms, options->most);
        }
        size_t fresh = deliver_new(reader, options->most - count, options->no_ack);
        if (fresh) log_position(call, group);
        count += fresh;
        call_count_changes(call, count > 0);
    }
    reply_recount(call->out, opened, count);
    call->wrote |= count > 0;
    return is_history || count > 0;
}

/* Replies, unless no stream has anything to say. */
static bool read_all(Call *call, ReadOptions *options, const Reading *readings) {
    GString *out = call->out;
    bool as_map = call->client->resp3;
    size_t opened = reply_open(out, as_map ? REPLY_MAP : REPLY_ARRAY, 0), answered = 0;
    for (const Reading *reading = readings; reading < readings + options->key_count; reading++) {
        if (!reading->stream || client_reply_overflows(call->client)) continue;
        size_t start = out->len;
        if (!as_map) reply_array(out, 2);
        reply_bulk(out, reading->stream->key);
        if ((options->in_group ? read_in_group : read_plain)(call, options, reading))
            answered++;
        else
            out->len = start;
    }
    reply_recount(out, opened, as_map ? 2 * answered : answered);
    if (!answered) out->len = opened;
    return answered > 0;
}

/* A try that gets nothing still shows that the consumer is there. The try may lie in the past, and
 * then it does not undo a later sighting. */
static void mark_seen(Call *call) {
    ReadOptions options;
    if (!parse_options(call, true, &options)) g_assert_not_reached();
    for (size_t i = 0; i < options.key_count; i++) {
        Stream *stream =
            keyspace_stream(call->server->keyspace, call->words[options.first_key + i]);
        Group *group = stream ? group_find(stream, options.group) : NULL;
        const Consumer *consumer = group ? consumer_find(group, options.consumer) : NULL;
        bool is_latest =
            call->now_ms == call->server->now_ms || !consumer || consumer->seen_ms < call->now_ms;
        if (group && is_latest) arrive(call, group, options.consumer);
    }
}

static void block_in_group(Call *call, const ReadOptions *options, const Reading *readings,
                           Wait *wait) {
    wait->request[0] = (Str){(const char *)&options->claim_idle_ms, sizeof options->claim_idle_ms};
    wait->request[1] = options->group;
    wait->needs_key = true;
    wait->try_in_vain = mark_seen;
    call_block(call, wait);
    if (options->claim_idle_ms == NO_CLAIM || !call->client->waiter) return;
    /* One alarm, for the first entry to fall idle in any of the streams, is set on them all. */
    int64_t since_ms = NEVER;
    bool in_vain = true;
    for (size_t i = 0; i < options->key_count; i++) {
        const Pending *next = deliver_next_idle(readings[i].group);
        since_ms = MIN(since_ms, next ? next->delivered_ms : call->now_ms);
        in_vain &= !next;
    }
    for (size_t i = 0; i < options->key_count; i++)
        waiters_set_alarm(call->server, wait->keys[i],
                          since_ms + MIN(options->claim_idle_ms, NEVER - since_ms), in_vain);
}

/* `$` means the last ID as it is now, so later tries get that ID in its place. */
static void block_plain(Call *call, const ReadOptions *options, const Reading *readings,
                        Wait *wait) {
    g_autofree Str *words = g_memdup2(call->words, call->count * sizeof(Str));
    g_autofree char *texts = g_malloc(options->key_count * ID_TEXT_MAX);
    g_autoptr(GString) request = g_string_sized_new(64);
    Str *ids = words + options->first_key + options->key_count;
    for (size_t i = 0; i < options->key_count; i++) {
        char *text = texts + i * ID_TEXT_MAX;
        if (str_is(ids[i], "$")) ids[i] = (Str){text, id_to_text(readings[i].after, text)};
        reply_bulk(request, ids[i]);
    }
    wait->words = words;
    wait->request[0] = str_of_buffer(request);
    call_block(call, wait);
}

static void read_streams(Call *call, bool in_group) {
    ReadOptions options;
    if (!parse_options(call, in_group, &options)) return;
    Reading one;
    g_autofree Reading *many = options.key_count > 1 ? g_new(Reading, options.key_count) : NULL;
    Reading *readings = many ? many : &one;
    for (size_t i = 0; i < options.key_count; i++)
        if (!parse_reading(call, &options, i, &readings[i])) return;

    call->logged = true;
    if (read_all(call, &options, readings)) return;
    if (options.block_ms == NO_BLOCK) {
        reply_nil_array(call->out);
        return;
    }
    Wait wait = {call->words + options.first_key, options.key_count, TYPE_STREAM,
                 .timeout_ms = options.block_ms};
    (in_group ? block_in_group : block_plain)(call, &options, readings, &wait);
}

static void xread(Call *call) {
    read_streams(call, false);
}

static void xreadgroup(Call *call) {
    read_streams(call, true);
}

const Command stream_read_commands[] = {
    {"XREAD", xread, -4, COMMAND_BLOCKING,
     "[COUNT count] [BLOCK ms] STREAMS key [key ...] id|$|+ [id ...]",
     "Read the entries after an ID. Every reader gets every entry, and nothing is remembered.",
     NULL},
    {"XREADGROUP", xreadgroup, -7, COMMAND_WRITE | COMMAND_BLOCKING,
     "GROUP group consumer [COUNT count] [BLOCK ms] [CLAIM min-idle-ms] [NOACK] "
     "STREAMS key [key ...] >|id [id ...]",
     "With >, take entries that the group has not had; with an ID, reread your pending ones.",
     NULL},
    {0},
};
