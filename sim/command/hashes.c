/* Hashes: a record, or a table of counters, under one key. */
#include "command/companions.h"

static void hset(Call *call) {
    if (call->count % 2 != 0) {
        call_fail_arity(call);
        return;
    }
    Value *value = companion_open(call, call->words[1], TYPE_HASH);
    if (!value) return;
    int64_t added = 0;
    for (size_t i = 2; i < call->count; i += 2)
        added += hash_set(value->hash, call->words[i], call->words[i + 1]);
    call_changed(call, value->key);
    call_count_changes(call, call->count / 2 - 1);
    if (str_is(call->words[0], "HMSET"))
        reply_ok(call->out);
    else
        reply_int(call->out, added);
}

/* Sets *field to the value of the field that word 2 names, or to NULL. */
static bool find_field(Call *call, const Str **field) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_HASH, &value)) return false;
    *field = value ? hash_get(value->hash, call->words[2]) : NULL;
    return true;
}

static void hsetnx(Call *call) {
    const Str *field;
    if (!find_field(call, &field)) return;
    if (field)
        reply_int(call->out, 0);
    else
        hset(call);
}

static void hget(Call *call) {
    const Str *field;
    if (find_field(call, &field)) reply_bulk_or_nil(call->out, field);
}

static void hexists(Call *call) {
    const Str *field;
    if (find_field(call, &field)) reply_int(call->out, field != NULL);
}

static void hincrby(Call *call) {
    int64_t step;
    const Str *field;
    g_autofree Str *sum = NULL;
    if (!call_int(call, 3, &step) || !find_field(call, &field) ||
        !companion_increment(call, field, step, "ERR hash value is not an integer", &sum))
        return;
    hash_set(companion_open(call, call->words[1], TYPE_HASH)->hash, call->words[2], *sum);
    call_changed(call, call->words[1]);
}

static void reply_field(void *out, Str name, Str value) {
    reply_bulk(out, name);
    reply_bulk(out, value);
}

static void hgetall(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_HASH, &value)) return;
    reply_open(call->out, REPLY_MAP, 2 * companion_length(value));
    if (value) hash_each(value->hash, reply_field, call->out);
}

static void hdel(Call *call) {
    companion_remove_named(call, TYPE_HASH);
}

static void hlen(Call *call) {
    companion_reply_length(call, TYPE_HASH);
}

static void hmget(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_HASH, &value)) return;
    reply_array(call->out, call->count - 2);
    for (size_t i = 2; i < call->count && !client_reply_overflows(call->client); i++)
        reply_bulk_or_nil(call->out, value ? hash_get(value->hash, call->words[i]) : NULL);
}

static void reply_name(void *out, Str name, G_GNUC_UNUSED Str value) {
    reply_bulk(out, name);
}

static void reply_value(void *out, G_GNUC_UNUSED Str name, Str value) {
    reply_bulk(out, value);
}

static void hkeys_or_hvals(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_HASH, &value)) return;
    reply_array(call->out, companion_length(value));
    if (value)
        hash_each(value->hash, str_is(call->words[0], "HKEYS") ? reply_name : reply_value,
                  call->out);
}

const Command hash_commands[] = {
    {"HSET", hset, -4, COMMAND_WRITE | COMMAND_GROWS, "key field value [field value ...]",
     "Set fields of a hash.", NULL},
    {"HSETNX", hsetnx, 4, COMMAND_WRITE | COMMAND_GROWS, "key field value",
     "Set a field, unless it exists.", NULL},
    {"HGET", hget, 3, 0, "key field", "Read one field of a hash.", NULL},
    {"HEXISTS", hexists, 3, 0, "key field", "Say whether a hash has a field.", NULL},
    {"HINCRBY", hincrby, 4, COMMAND_WRITE | COMMAND_GROWS, "key field increment",
     "Add a number to a field.", NULL},
    {"HGETALL", hgetall, 2, 0, "key", "Read a whole hash.", NULL},
    {"HDEL", hdel, -3, COMMAND_WRITE, "key field [field ...]", "Remove fields of a hash.", NULL},
    {"HLEN", hlen, 2, 0, "key", "Count the fields of a hash.", NULL},
    {"HMSET", hset, -4, COMMAND_WRITE | COMMAND_GROWS, "key field value [field value ...]",
     "The older name of HSET, which answers OK.", NULL},
    {"HMGET", hmget, -3, 0, "key field [field ...]", "Read several fields of a hash.", NULL},
    {"HKEYS", hkeys_or_hvals, 2, 0, "key", "List the fields of a hash.", NULL},
    {"HVALS", hkeys_or_hvals, 2, 0, "key", "List the values of a hash.", NULL},
    {0},
};
