/* Sets: what has been seen before. */
#include "command/companions.h"

static void sadd(Call *call) {
    Value *value = companion_open(call, call->words[1], TYPE_SET);
    if (!value) return;
    int64_t added = 0;
    for (size_t i = 2; i < call->count; i++) added += set_add(value->set, call->words[i]);
    if (added) call_changed(call, value->key);
    call_count_changes(call, (uint64_t)added);
    reply_int(call->out, added);
}

static void sismember(Call *call) {
    Value *value;
    if (call_find(call, call->words[1], TYPE_SET, &value))
        reply_int(call->out, value && hash_get(value->set->members, call->words[2]));
}

static void reply_member(void *out, Str member, G_GNUC_UNUSED Str unused) {
    reply_bulk(out, member);
}

static void smembers(Call *call) {
    Value *value;
    if (!call_find(call, call->words[1], TYPE_SET, &value)) return;
    reply_open(call->out, REPLY_SET, companion_length(value));
    if (value) hash_each(set_in_order(value->set), reply_member, call->out);
}

static void srem(Call *call) {
    companion_remove_named(call, TYPE_SET);
}

static void scard(Call *call) {
    companion_reply_length(call, TYPE_SET);
}

/* Redis picks at random. The first will do as well, and a replay picks the same. */
static void spop(Call *call) {
    size_t count;
    Value *value;
    if (!companion_find_to_pop(call, TYPE_SET, &value, &count)) return;
    if (call->count == 3)
        reply_open(call->out, REPLY_SET, count);
    else if (count == 0)
        reply_nil(call->out);
    for (size_t i = 0; i < count; i++) {
        Str member = hash_first(set_in_order(value->set));
        reply_bulk(call->out, member);
        hash_remove(value->set->members, member);
    }
    if (count > 0) companion_shrunk(call, value);
}

const Command set_commands[] = {
    {"SADD", sadd, -3, COMMAND_WRITE | COMMAND_GROWS, "key member [member ...]",
     "Add members to a set, and count those that are new.", NULL},
    {"SISMEMBER", sismember, 3, 0, "key member", "Say whether a set has a member.", NULL},
    {"SMEMBERS", smembers, 2, 0, "key", "Read a whole set.", NULL},
    {"SREM", srem, -3, COMMAND_WRITE, "key member [member ...]", "Remove members of a set.", NULL},
    {"SCARD", scard, 2, 0, "key", "Count the members of a set.", NULL},
    {"SPOP", spop, -2, COMMAND_WRITE, "key [count]", "Take any members out of a set.", NULL},
    {0},
};
