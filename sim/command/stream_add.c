/* XADD and XTRIM, which share their options, and the commands about idempotence. */
#include "command/streams.h"
#include "command/waiters.h"

typedef struct {
    Trim trim;
    bool has_limit, has_policy;

    /* XADD's own. */
    bool no_create;
    Str producer, message; /* with no message, the entry's content stands for it */
    enum { ID_AUTOMATIC, ID_WITHOUT_SEQUENCE, ID_COMPLETE } id_kind;
    StreamId id;
    size_t at; /* the word being read */
} AddOptions;

static bool parse_threshold(Call *call, AddOptions *options) {
    Trim *trim = &options->trim;
    if (trim->by != TRIM_NONE)
        return call_fail(call, "ERR syntax error, MAXLEN and MINID options at the same time are "
                               "not compatible");
    trim->by = str_is(call->words[options->at++], "MAXLEN") ? TRIM_MAXLEN : TRIM_MINID;
    Str next = call->words[options->at];
    if (options->at + 1 < call->count && (str_is(next, "~") || str_is(next, "="))) {
        trim->approximate = str_is(next, "~");
        options->at++;
    }
    if (trim->by == TRIM_MINID) return call_id(call, options->at, &trim->min_id);
    int64_t length;
    if (!call_int(call, options->at, &length)) return false;
    trim->max_length = (uint64_t)length;
    return length >= 0 || call_fail(call, "ERR The MAXLEN argument must be >= 0.");
}

typedef enum { OPTION_TAKEN, OPTION_WRONG, OPTION_OTHER } OptionResult;

static OptionResult taken_if(bool fine) {
    return fine ? OPTION_TAKEN : OPTION_WRONG;
}

static OptionResult parse_trim_option(Call *call, AddOptions *options) {
    Str word = call->words[options->at];
    bool more = options->at + 1 < call->count;
    if (more && (str_is(word, "MAXLEN") || str_is(word, "MINID")))
        return taken_if(parse_threshold(call, options));
    if (more && str_is(word, "LIMIT")) {
        options->has_limit = true;
        return taken_if(
            call_int(call, ++options->at, &options->trim.limit) &&
            (options->trim.limit >= 0 || call_fail(call, "ERR The LIMIT argument must be >= 0.")));
    }
    if (options->has_policy || !policy_parse(word, &options->trim.policy)) return OPTION_OTHER;
    options->has_policy = true;
    return OPTION_TAKEN;
}

static bool finish_trim(Call *call, AddOptions *options, bool required) {
    Trim *trim = &options->trim;
    if (trim->by == TRIM_NONE && trim->limit)
        return call_fail(call, "ERR syntax error, LIMIT cannot be used without specifying a "
                               "trimming strategy");
    if (trim->by == TRIM_NONE && required)
        return call_fail(call, "ERR syntax error, XTRIM must be called with a trimming strategy");
    if (options->has_limit && !trim->approximate)
        return call_fail(call,
                         "ERR syntax error, LIMIT cannot be used without the special ~ option");
    if (trim->approximate && !options->has_limit)
        trim->limit = trim_default_limit(call->server->config.node);
    return true;
}

static bool parse_idempotence(Call *call, AddOptions *options, bool by_content) {
    if (options->producer.length)
        return call_fail(call, "ERR syntax error, IDMP/IDMPAUTO specified multiple times");
    options->producer = call->words[++options->at];
    if (options->producer.length == 0) {
        reply_error(call->out, "ERR syntax error, %s requires a non-empty producer ID",
                    by_content ? "IDMPAUTO" : "IDMP");
        return false;
    }
    if (by_content) return true;
    options->message = call->words[++options->at];
    return options->message.length ||
           call_fail(call, "ERR syntax error, IDMP requires a non-empty idempotent ID");
}

static bool parse_new_id(Call *call, AddOptions *options) {
    Str word = call->words[options->at];
    const char *dash = word.length ? memchr(word.data, '-', word.length) : NULL;
    bool open = dash && dash + 2 == word.data + word.length && dash[1] == '*';
    options->id_kind = open ? ID_WITHOUT_SEQUENCE : ID_COMPLETE;
    if (!id_parse((Str){word.data, word.length - (open ? 2 : 0)}, 0, &options->id))
        return call_fail(call, ERROR_BAD_ID);
    return !options->producer.length ||
           call_fail(call,
                     "ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs");
}

/* Stops at the ID, which is the first word that is not an option. */
static bool parse_add_options(Call *call, AddOptions *options) {
    for (; options->at < call->count && !str_is(call->words[options->at], "*"); options->at++) {
        Str word = call->words[options->at];
        size_t more = call->count - options->at - 1;
        OptionResult result = parse_trim_option(call, options);
        if (result == OPTION_WRONG) return false;
        if (result == OPTION_TAKEN) continue;
        if (str_is(word, "NOMKSTREAM")) {
            options->no_create = true;
        } else if ((more >= 1 && str_is(word, "IDMPAUTO")) || (more >= 2 && str_is(word, "IDMP"))) {
            if (!parse_idempotence(call, options, str_is(word, "IDMPAUTO"))) return false;
        } else {
            return parse_new_id(call, options);
        }
    }
    return true;
}

static bool parse_add(Call *call, AddOptions *options) {
    if (!parse_add_options(call, options) || !finish_trim(call, options, false)) return false;
    options->at++;
    if (options->at + 2 > call->count || (call->count - options->at) % 2)
        return call_fail_arity(call);
    return options->id_kind != ID_COMPLETE || !id_equal(options->id, ID_MIN) ||
           call_fail(call, "ERR The ID specified in XADD must be greater than 0-0");
}

static bool choose_id(Call *call, const Stream *stream, AddOptions *options) {
    StreamId last = stream->last_id, *id = &options->id;
    if (id_equal(last, ID_MAX))
        return call_fail(call, "ERR The stream has exhausted the last possible ID, unable to add "
                               "more items");
    if (options->id_kind == ID_AUTOMATIC) *id = stream_next_id(stream, call->now_ms);
    if (options->id_kind == ID_WITHOUT_SEQUENCE && id->ms == last.ms) id->seq = last.seq + 1;
    return id_compare(*id, last) > 0 ||
           call_fail(call, "ERR The ID specified in XADD is equal or smaller than the target "
                           "stream top item");
}

static void xadd(Call *call) {
    AddOptions options = {.at = 2};
    Stream *stream;
    if (!parse_add(call, &options) || !call_stream(call, 1, &stream)) return;
    if (!stream && options.no_create) {
        reply_nil(call->out);
        return;
    }
    if (!stream) stream = call_create_stream(call, call->words[1]);

    const Str *fields = call->words + options.at;
    size_t count = call->count - options.at;
    Idempotence *memory = &stream->idempotence;
    char content_id[CONTENT_ID_BYTES];
    if (options.producer.length) {
        if (!options.message.length)
            options.message = idempotence_content_id(fields, count, content_id);
        const StreamId *first =
            idempotence_find(memory, options.producer, options.message, call->now_ms);
        if (first) {
            memory->duplicates++;
            call_count_changes(call, 1);
            reply_id(call->out, *first);
            call_log_as_sent(call);
            return;
        }
    }
    if (!choose_id(call, stream, &options)) {
        if (options.producer.length) idempotence_meet(memory, options.producer);
        return;
    }

    stream_append(stream, options.id, fields, count, call->server->config.node);
    if (options.producer.length)
        idempotence_record(memory, options.producer, options.message, options.id, call->now_ms);
    if (options.trim.by != TRIM_NONE) stream_trim(stream, &options.trim, call->now_ms);
    call_changed(call, stream->key);
    waiters_signal(call->server, stream->key);
    reply_id(call->out, options.id);
}

static void xtrim(Call *call) {
    AddOptions options = {.at = 2};
    for (; options.at < call->count; options.at++) {
        OptionResult result = parse_trim_option(call, &options);
        if (result == OPTION_OTHER) call_fail(call, ERROR_SYNTAX);
        if (result != OPTION_TAKEN) return;
    }
    Stream *stream;
    if (!finish_trim(call, &options, true) || !call_stream(call, 1, &stream)) return;
    uint64_t removed = stream ? stream_trim(stream, &options.trim, call->now_ms) : 0;
    if (removed) call_changed(call, stream->key);
    call_count_changes(call, removed);
    reply_int(call->out, (int64_t)removed);
}

/* `value` is 0 until the option has been given. */
static bool parse_limit(Call *call, size_t at, const char *name, int64_t most, const char *unit,
                        int64_t *value) {
    if (*value) {
        reply_error(call->out, "ERR %s specified multiple times", name);
        return false;
    }
    if (!call_int(call, at, value)) return false;
    if (*value >= 1 && *value <= most) return true;
    reply_error(call->out, "ERR %s must be between 1 and %d %s", name, (int)most, unit);
    return false;
}

static bool parse_limits(Call *call, IdempotenceLimits *limits) {
    if (call->count == 2) return call_fail(call, "ERR At least one parameter must be specified");
    for (size_t i = 2; i < call->count; i += 2) {
        bool more = i + 1 < call->count, fine;
        if (more && str_is(call->words[i], "IDMP-DURATION"))
            fine = parse_limit(call, i + 1, "IDMP-DURATION", IDEMPOTENCE_MOST_SECONDS, "seconds",
                               &limits->duration_s);
        else if (more && str_is(call->words[i], "IDMP-MAXSIZE"))
            fine = parse_limit(call, i + 1, "IDMP-MAXSIZE", IDEMPOTENCE_MOST_RECORDS, "entries",
                               &limits->max_size);
        else
            fine = call_fail(call, ERROR_SYNTAX);
        if (!fine) return false;
    }
    return true;
}

static void xcfgset(Call *call) {
    Stream *stream;
    IdempotenceLimits limits = {0};
    if (!call_existing_stream(call, 1, &stream) || !parse_limits(call, &limits)) return;
    if (!limits.duration_s) limits.duration_s = stream->idempotence.limits.duration_s;
    if (!limits.max_size) limits.max_size = stream->idempotence.limits.max_size;
    call->wrote = idempotence_configure(&stream->idempotence, limits);
    reply_ok(call->out);
}

static bool record_message(Call *call, Stream *stream, StreamId id) {
    Str producer = call->words[2], message = call->words[3];
    if (!stream_find(stream, id).node) return call_fail(call, "ERR No such message in stream");
    const StreamId *known = idempotence_find(&stream->idempotence, producer, message, call->now_ms);
    if (known)
        return id_equal(*known, id) ||
               call_fail(call,
                         "ERR IID already exists for this producer with a different stream ID");
    idempotence_record(&stream->idempotence, producer, message, id, call->now_ms);
    call->wrote = true;
    return true;
}

static void xidmprecord(Call *call) {
    StreamId id;
    Stream *stream;
    if (!call_id(call, 4, &id)) return;
    if (call->words[2].length == 0)
        call_fail(call, "ERR producer ID must be non-empty");
    else if (call->words[3].length == 0)
        call_fail(call, "ERR idempotent ID must be non-empty");
    else if (call_existing_stream(call, 1, &stream) && record_message(call, stream, id))
        reply_ok(call->out);
}

#define TRIM_SYNTAX "MAXLEN|MINID [=|~] threshold [LIMIT count]"

const Command stream_add_commands[] = {
    {"XADD", xadd, -5, COMMAND_WRITE | COMMAND_GROWS,
     "key [NOMKSTREAM] [KEEPREF|DELREF|ACKED] [IDMP producer message|IDMPAUTO producer] "
     "[" TRIM_SYNTAX "] *|id field value [field value ...]",
     "Append an entry, and trim the oldest if asked to.", NULL},
    {"XTRIM", xtrim, -4, COMMAND_WRITE, "key " TRIM_SYNTAX " [KEEPREF|DELREF|ACKED]",
     "Remove the oldest entries; with ~, only whole storage nodes.", NULL},
    {"XCFGSET", xcfgset, -2, COMMAND_WRITE, "key [IDMP-DURATION seconds] [IDMP-MAXSIZE count]",
     "Set how long, and how many, message IDs XADD IDMP remembers.", NULL},
    {"XIDMPRECORD", xidmprecord, 5, COMMAND_WRITE | COMMAND_GROWS, "key producer message id",
     "Remember that a producer's message became this entry.", NULL},
    {0},
};
