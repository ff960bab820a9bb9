/* What a worker asks for is only noted during its turn. It is done when the channel's thread wakes,
 * so a fault never strikes in the middle of a turn. */
#include "base/limits.h"
#include "lua/serialise.h"
#include "python/worker.h"
#include "world/service.h"

static World *world_of(const Channel *channel) {
    return channel->worker->stage->world;
}

static void wake_soon(Channel *channel) {
    if (!channel->is_busy) thread_wake_at(channel->thread, world_of(channel)->now_ms);
}

void channel_reset(Channel *channel) {
    channel->use = CHANNEL_FREE;
    channel->number = 0;
    channel->is_busy = channel->is_past_greeting = false;
    channel->written->len = channel->replies->len = channel->rest.length = 0;
    channel->parser.sound_bytes = channel->parser.words_owed = 0;
    channel->thread->ticket++;
    if (!channel->link) return;
    if (channel->link->client) link_disconnect(channel->link);
    channel->link->was_dropped = channel->link->is_hung_up = false;
    channel->link->inbox->len = 0;
    channel->link->queued = 0;
}

void channel_free(Channel *channel) {
    g_string_free(channel->written, TRUE);
    g_string_free(channel->commands, TRUE);
    g_string_free(channel->replies, TRUE);
    resp_parser_clear(&channel->parser);
    g_free(channel);
}

/* Frees the channel, and tells the worker unless it has closed it. The payload may be its own. */
static void finish(Channel *channel, RecordKind kind, Str payload) {
    uint16_t number = channel->number;
    channel_reset(channel);
    if (number) worker_tell(channel->worker, (Record){kind, number, 0, payload});
}

/* Connections. */

/* Client libraries differ in how they open a connection. If that counted, a fault would fall
 * elsewhere in each version, so it takes no time and is no step. */
static bool greet(Channel *channel, const Words *command) {
    const Str *words = command->items;
    bool is_hello = str_is(words[0], "HELLO");
    bool is_waved_through = str_is(words[0], "AUTH") || str_is(words[0], "SELECT");
    bool introduces = command->count > 1 && str_is(words[0], "CLIENT") &&
                      (str_is(words[1], "SETINFO") || str_is(words[1], "SETNAME") ||
                       str_is(words[1], "MAINT_NOTIFICATIONS"));
    channel->is_past_greeting |= !is_hello && !is_waved_through && !introduces;
    if (channel->is_past_greeting && !is_waved_through) return false;
    link_connect(channel->link);
    /* Any password and any database will do, as any address does. */
    if (is_waved_through)
        reply_ok(channel->link->inbox);
    else
        server_execute(channel->link->client, words,
                       is_hello ? MIN(command->count, 2) : command->count);
    return true;
}

static void collect_replies(Channel *channel) {
    Link *link = channel->link;
    resp_encode(channel->replies, str_of_buffer(link->inbox),
                link->client && client_speaks_resp3(link->client));
    link->inbox->len = 0;
}

/* The words point into `commands`, which stays as it is until they have been used. */
static bool next_command(Channel *channel) {
    for (;;) {
        RespOutcome outcome = resp_parse(&channel->parser, &channel->rest);
        if (outcome == RESP_REQUEST && channel->parser.words.count) return true;
        if (outcome == RESP_MALFORMED || outcome == RESP_HTTP)
            worker_blame(channel->worker, "this is not a Redis command. In a lab every connection "
                                          "leads to Redis, and there is no other network.");
        if (outcome == RESP_REQUEST) continue;
        if (!channel->written->len) return false;
        g_string_erase(channel->commands, 0,
                       (gssize)(channel->commands->len - channel->rest.length));
        buffer_add(channel->commands, channel->written->str, channel->written->len);
        channel->written->len = 0;
        channel->rest = str_of_buffer(channel->commands);
    }
}

/* The commands of a pipeline go one by one, each with its faults, and their replies together. */
static void resume_connection(Channel *channel) {
    Link *link = channel->link;
    const Words *words = &channel->parser.words;
    channel->worker->actor->line = channel->line;
    for (collect_replies(channel); !link->was_dropped && next_command(channel);
         collect_replies(channel)) {
        if (greet(channel, words)) continue;
        channel->is_busy = true;
        channel->worker->stage->spent[ROLE_STUDENT].traffic_bytes += (int64_t)words->count;
        if (!thread_send(channel->thread, link, words->items, words->count)) return;
    }
    channel->is_busy = false;
    Str replies = str_of_buffer(channel->replies);
    channel->replies->len = 0;
    if (link->was_dropped || !channel->number)
        finish(channel, EVENT_OVER, replies);
    else if (replies.length)
        worker_tell(channel->worker, (Record){EVENT_DATA, channel->number, 0, replies});
}

/* Services. */

static void prepare_call(Channel *channel, Str request) {
    Worker *worker = channel->worker;
    if (request.length > LIMIT_SERVICE_BYTES)
        worker_blame(worker, "this is too much to copy: the limit is {size} MiB",
                     PLACE(size, LIMIT_SERVICE_BYTES / MIB));
    json_t *call = json_loadb(request.data, request.length, JSON_ALLOW_NUL, NULL);
    const char *wanted = json_string_value(json_array_get(call, 0));
    char **name = worker->python->guest.services;
    while (name && *name && g_strcmp0(*name, wanted) != 0) name++;
    bool is_sound = name && *name && json_array_remove(call, 0) == 0 &&
                    serialise_json(call, service_arguments(channel->thread));
    json_decref(call);
    if (!is_sound)
        worker_blame(worker, "a service cannot take this: a number is too large, or lists and "
                             "dicts nest too deeply.");
    channel->service = str_of(*name);
}

static void resume_service(Channel *channel) {
    const ServiceCall *call = &channel->thread->service;
    if (!channel->is_busy) {
        channel->is_busy = true;
        channel->worker->actor->line = channel->line;
        if (!thread_call_service(channel->thread, channel->service)) return;
    }
    if (!call->failed) deserialise_json(str_of_buffer(call->data), channel->replies);
    finish(channel, call->failed ? EVENT_FAILED : EVENT_OVER,
           str_of_buffer(call->failed ? call->data : channel->replies));
}

/* Timers. */

static void set_timer(Channel *channel) {
    g_assert(channel->use == CHANNEL_TIMER && channel->timer_ms > 0);
    channel->due_ms = world_of(channel)->now_ms + channel->timer_ms;
    channel->thread->line = channel->line;
    if (channel->due_ms < LIMIT_CLOCK_MS) thread_wake_at(channel->thread, channel->due_ms);
}

static bool awaits_reply(const Worker *worker) {
    for (guint i = 0; i < worker->channels->len; i++) {
        const Channel *channel = worker->channels->pdata[i];
        if (channel->use == CHANNEL_CONNECTION && channel->is_busy) return true;
    }
    return false;
}

/* A pause holds back a worker's command too, where a real one would have been answered meanwhile.
 * So a timer that ran out in a pause starts again, or it would be a timeout that cannot happen. */
static void resume_timer(Channel *channel) {
    const Actor *actor = channel->worker->actor;
    bool was_paused = actor_free_at_ms(actor) > channel->due_ms - channel->timer_ms;
    if (was_paused && awaits_reply(channel->worker))
        set_timer(channel);
    else
        finish(channel, EVENT_OVER, STR(""));
}

void channel_resume(Channel *channel) {
    switch (channel->use) {
    case CHANNEL_CONNECTION: resume_connection(channel); break;
    case CHANNEL_SERVICE: resume_service(channel); break;
    case CHANNEL_TIMER: resume_timer(channel); break;
    case CHANNEL_FREE: break;
    }
}

/* What the worker asks for. */

static Channel *find(const Worker *worker, uint16_t number) {
    for (guint i = 0; i < worker->channels->len; i++) {
        Channel *channel = worker->channels->pdata[i];
        if (channel->number == number && (number || channel->use == CHANNEL_FREE)) return channel;
    }
    return NULL;
}

static Channel *open_channel(Worker *worker, Record record) {
    Channel *channel = find(worker, 0);
    if (!channel && worker->channels->len >= LIMIT_PYTHON_CHANNELS)
        worker_blame(worker,
                     "a worker may have {count} connections, service calls and timers at a time. "
                     "Does a loop make a new client each time round?",
                     PLACE(count, LIMIT_PYTHON_CHANNELS));
    if (!channel) {
        channel = g_new(Channel, 1);
        *channel = (Channel){worker,
                             actor_add_thread(worker->actor),
                             .written = g_string_new(NULL),
                             .commands = g_string_new(NULL),
                             .rest = STR(""),
                             .replies = g_string_new(NULL)};
        g_ptr_array_add(worker->channels, channel);
    }
    g_assert(record.channel && channel->use == CHANNEL_FREE && !channel->is_busy);
    channel->number = record.channel;
    channel->use = record.kind == DID_WRITE  ? CHANNEL_CONNECTION
                   : record.kind == DID_CALL ? CHANNEL_SERVICE
                                             : CHANNEL_TIMER;
    if (channel->use == CHANNEL_CONNECTION && !channel->link)
        channel->link = actor_add_link(worker->actor);
    return channel;
}

/* A command or a call that is on its way still arrives. */
static void close_channel(Channel *channel) {
    channel->number = 0;
    if (channel->use == CHANNEL_TIMER) channel_reset(channel);
    if (channel->use != CHANNEL_CONNECTION) return;
    link_hang_up(channel->link);
    wake_soon(channel);
}

void channel_obey(Worker *worker, Record record) {
    bool is_known = record.kind == DID_WRITE || record.kind == DID_CALL ||
                    record.kind == DID_CLOSE || record.kind == DID_SET_TIMER;
    if (!is_known || !record.channel) worker_stop_garbled(worker);
    Channel *channel = find(worker, record.channel);
    if (record.kind == DID_CLOSE) {
        if (channel) close_channel(channel);
        return;
    }
    if (!channel)
        channel = open_channel(worker, record);
    else if (record.kind != DID_WRITE || channel->use != CHANNEL_CONNECTION)
        worker_stop_garbled(worker);
    channel->line = worker->actor->line;
    worker->stage->spent[ROLE_STUDENT].traffic_bytes += (int64_t)record.payload.length;

    if (record.kind == DID_SET_TIMER) {
        if (!str_to_int(record.payload, &channel->timer_ms) || channel->timer_ms < 1)
            worker_stop_garbled(worker);
        channel->timer_ms = MIN(channel->timer_ms, LIMIT_CLOCK_MS);
        set_timer(channel);
        return;
    }
    if (record.kind == DID_CALL)
        prepare_call(channel, record.payload);
    else
        buffer_add(channel->written, record.payload.data, record.payload.length);
    wake_soon(channel);
}
