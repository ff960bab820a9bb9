/* Strings: a saved position, a counter, or a mark that some work has been done. */
#include <xxhash.h>

#include "command/companions.h"

#define DIGEST_LENGTH 16

typedef enum { IF_EQUAL, IF_UNEQUAL, IF_DIGEST_EQUAL, IF_DIGEST_UNEQUAL, IF_NOTHING } Comparison;
static const char *const comparison_words[] = {"IFEQ", "IFNE", "IFDEQ", "IFDNE", NULL};

typedef enum { EXPIRY_EX, EXPIRY_PX, EXPIRY_EXAT, EXPIRY_PXAT, EXPIRY_KEEP, EXPIRY_NONE } Expiry;
static const char *const expiry_words[] = {"EX", "PX", "EXAT", "PXAT", "KEEPTTL", NULL};

typedef struct {
    bool only_new, only_existing, get;
    Comparison comparison;
    Str compared;
    Expiry expiry;
    size_t expiry_index; /* of the word that holds the amount */
} SetOptions;

/* The word's place among the keywords, or their number. */
static unsigned place_among(Str word, const char *const *keywords) {
    unsigned place = 0;
    while (keywords[place] && !str_is(word, keywords[place])) place++;
    return place;
}

/* An option may be repeated, but not joined by a rival. Redis notices NX or XX as a comparison's
 * rival only when it comes first. */
static bool parse_options(Call *call, SetOptions *options) {
    *options = (SetOptions){.comparison = IF_NOTHING, .expiry = EXPIRY_NONE};
    for (size_t i = 3; i < call->count; i++) {
        Str word = call->words[i];
        Comparison comparison = place_among(word, comparison_words);
        Expiry expiry = place_among(word, expiry_words);
        bool sound = true;
        if (str_is(word, "NX")) {
            options->only_new = true;
        } else if (str_is(word, "XX")) {
            options->only_existing = true;
        } else if (str_is(word, "GET")) {
            options->get = true;
        } else if (comparison != IF_NOTHING) {
            sound = ++i < call->count && !options->only_new && !options->only_existing &&
                    (options->comparison == IF_NOTHING || options->comparison == comparison);
            options->comparison = comparison;
            if (sound) options->compared = call->words[i];
        } else {
            sound = expiry != EXPIRY_NONE && (expiry == EXPIRY_KEEP || ++i < call->count) &&
                    (options->expiry == EXPIRY_NONE || options->expiry == expiry);
            options->expiry = expiry;
            options->expiry_index = i;
        }
        if (!sound || (options->only_new && options->only_existing))
            return call_fail(call, ERROR_SYNTAX);
    }
    return true;
}

static bool sets_deadline(Expiry expiry) {
    return expiry != EXPIRY_KEEP && expiry != EXPIRY_NONE;
}

static bool parse_deadline(Call *call, const SetOptions *options, int64_t *expires_ms) {
    int64_t amount;
    if (!call_int(call, options->expiry_index, &amount)) return false;
    int64_t unit_ms = options->expiry == EXPIRY_EX || options->expiry == EXPIRY_EXAT ? 1000 : 1;
    bool is_relative = options->expiry == EXPIRY_EX || options->expiry == EXPIRY_PX;
    int64_t from_ms = is_relative ? call->now_ms : 0;
    if (amount <= 0 || amount > (INT64_MAX - from_ms) / unit_ms) {
        g_autofree char *name = command_redis_name(call->command);
        reply_error(call->out, "ERR invalid expire time in '%s' command", name);
        return false;
    }
    *expires_ms = from_ms + amount * unit_ms;
    return true;
}

static bool compares_digests(const SetOptions *options) {
    return options->comparison == IF_DIGEST_EQUAL || options->comparison == IF_DIGEST_UNEQUAL;
}

static bool has_digest(Str text, Str digest) {
    char own[DIGEST_LENGTH + 1];
    g_snprintf(own, sizeof own, "%016" G_GINT64_MODIFIER "X", XXH3_64bits(text.data, text.length));
    return str_is(digest, own);
}

static bool passes_comparison(const SetOptions *options, const Value *value) {
    if (options->comparison == IF_NOTHING) return true;
    bool equal = value && (compares_digests(options) ? has_digest : str_equal)(*value->string,
                                                                               options->compared);
    return equal == (options->comparison == IF_EQUAL || options->comparison == IF_DIGEST_EQUAL);
}

static void reply_string(Call *call, const Value *value) {
    reply_bulk_or_nil(call->out, value ? value->string : NULL);
}

static void store(Call *call, Value *former, Expiry expiry, int64_t expires_ms) {
    bool expires = sets_deadline(expiry);
    if (expires && expires_ms <= call->now_ms) {
        if (former) call_delete(call, former);
        return;
    }
    if (expiry == EXPIRY_KEEP && former) expires = former->expires, expires_ms = former->expires_ms;
    Value *value = call_put(call, call->words[1], TYPE_STRING, str_new(call->words[2]));
    if (expires) keyspace_expire(call->server->keyspace, value, expires_ms);
}

static void set(Call *call) {
    SetOptions options;
    int64_t expires_ms = 0;
    if (!parse_options(call, &options)) return;
    if (sets_deadline(options.expiry) && !parse_deadline(call, &options, &expires_ms)) return;

    Value *value = keyspace_find(call->server->keyspace, call->words[1]);
    bool allowed = value ? !options.only_new : !options.only_existing;
    bool reads = options.get || (allowed && options.comparison != IF_NOTHING);
    if (reads && !call_find(call, call->words[1], TYPE_STRING, &value)) return;
    if (allowed && value && compares_digests(&options) &&
        options.compared.length != DIGEST_LENGTH) {
        call_fail(call, "ERR must be exactly 16 hexadecimal characters");
        return;
    }
    allowed = allowed && passes_comparison(&options, value);

    if (options.get || !allowed)
        reply_string(call, options.get ? value : NULL);
    else
        reply_ok(call->out);
    if (allowed) store(call, value, options.expiry, expires_ms);
}

static void setnx(Call *call) {
    bool is_new = !keyspace_find(call->server->keyspace, call->words[1]);
    if (is_new) store(call, NULL, EXPIRY_NONE, 0);
    reply_int(call->out, is_new);
}

static void get(Call *call) {
    Value *value;
    if (call_find(call, call->words[1], TYPE_STRING, &value)) reply_string(call, value);
}

static void increment(Call *call, int64_t step) {
    Value *value;
    Str *sum;
    if (!call_find(call, call->words[1], TYPE_STRING, &value) ||
        !companion_increment(call, value ? value->string : NULL, step, ERROR_NOT_INTEGER, &sum))
        return;
    if (!value) {
        call_put(call, call->words[1], TYPE_STRING, sum);
        return;
    }
    g_free(value->string);
    value->string = sum;
    call_changed(call, value->key);
}

static void incr(Call *call) {
    increment(call, 1);
}

static void decr(Call *call) {
    increment(call, -1);
}

static void incrby(Call *call) {
    int64_t step;
    if (call_int(call, 2, &step)) increment(call, step);
}

static void decrby(Call *call) {
    int64_t step;
    if (!call_int(call, 2, &step)) return;
    if (step == INT64_MIN)
        call_fail(call, "ERR decrement would overflow");
    else
        increment(call, -step);
}

static void set_expiring(Call *call, Expiry expiry) {
    int64_t expires_ms;
    if (!parse_deadline(call, &(SetOptions){.expiry = expiry, .expiry_index = 2}, &expires_ms))
        return;
    Value *value = call_put(call, call->words[1], TYPE_STRING, str_new(call->words[3]));
    keyspace_expire(call->server->keyspace, value, expires_ms);
    reply_ok(call->out);
}

static void setex(Call *call) {
    set_expiring(call, EXPIRY_EX);
}

static void psetex(Call *call) {
    set_expiring(call, EXPIRY_PX);
}

static void getset(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_STRING, &value)) return;
    reply_string(call, value);
    store(call, value, EXPIRY_NONE, 0);
}

static void getdel(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_STRING, &value)) return;
    reply_string(call, value);
    if (value) call_delete(call, value);
}

static void mget(Call *call) {
    reply_array(call->out, call->count - 1);
    for (size_t i = 1; i < call->count && !client_reply_overflows(call->client); i++) {
        const Value *value = keyspace_find(call->server->keyspace, call->words[i]);
        reply_string(call, value && value->type == TYPE_STRING ? value : NULL);
    }
}

static void mset(Call *call) {
    if (call->count % 2 == 0) {
        call_fail_arity(call);
        return;
    }
    for (size_t i = 1; i < call->count; i += 2)
        call_put(call, call->words[i], TYPE_STRING, str_new(call->words[i + 1]));
    call_count_changes(call, call->count / 2);
    reply_ok(call->out);
}

const Command string_commands[] = {
    {"SET", set, -3, COMMAND_WRITE | COMMAND_GROWS,
     "key value [NX|XX|IFEQ value|IFNE value|IFDEQ digest|IFDNE digest] [GET] "
     "[EX seconds|PX ms|EXAT unix-seconds|PXAT unix-ms|KEEPTTL]",
     "Store a string under a key.", NULL},
    {"SETNX", setnx, 3, COMMAND_WRITE | COMMAND_GROWS, "key value",
     "Store a string, unless the key exists.", NULL},
    {"GET", get, 2, 0, "key", "Read a string.", NULL},
    {"INCR", incr, 2, COMMAND_WRITE | COMMAND_GROWS, "key", "Add 1 to a counter.", NULL},
    {"DECR", decr, 2, COMMAND_WRITE | COMMAND_GROWS, "key", "Take 1 from a counter.", NULL},
    {"INCRBY", incrby, 3, COMMAND_WRITE | COMMAND_GROWS, "key increment",
     "Add a number to a counter.", NULL},
    {"DECRBY", decrby, 3, COMMAND_WRITE | COMMAND_GROWS, "key decrement",
     "Take a number from a counter.", NULL},
    {"SETEX", setex, 4, COMMAND_WRITE | COMMAND_GROWS, "key seconds value",
     "Store a string that expires.", NULL},
    {"PSETEX", psetex, 4, COMMAND_WRITE | COMMAND_GROWS, "key ms value",
     "As SETEX, in milliseconds.", NULL},
    {"GETSET", getset, 3, COMMAND_WRITE | COMMAND_GROWS, "key value",
     "Store a string, and read the one before.", NULL},
    {"GETDEL", getdel, 2, COMMAND_WRITE, "key", "Read a string and remove it.", NULL},
    {"MGET", mget, -2, 0, "key [key ...]", "Read several strings.", NULL},
    {"MSET", mset, -3, COMMAND_WRITE | COMMAND_GROWS, "key value [key value ...]",
     "Store several strings.", NULL},
    {0},
};
