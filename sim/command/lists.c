/* Lists: the queue that people used before streams. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "command/companions.h"
#include "command/waiters.h"

static void push(Call *call, ListEnd end) {
    Value *value = companion_open(call, call->words[1], TYPE_LIST);
    if (!value) return;
    for (size_t i = 2; i < call->count; i++) list_push(value->list, end, call->words[i]);
    call_changed(call, value->key);
    call_count_changes(call, call->count - 2);
    reply_int(call->out, (int64_t)list_length(value->list));
}

static void reply_popped(Call *call, Value *value, ListEnd end, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree Str *element = list_pop(value->list, end);
        reply_bulk(call->out, *element);
    }
    if (count > 0) companion_shrunk(call, value);
    call_count_changes(call, count);
}

static void pop(Call *call, ListEnd end) {
    if (call->count > 3) {
        call_fail_arity(call);
        return;
    }
    bool counted = call->count == 3;
    size_t count = 1;
    Value *value;
    if (counted && !companion_count(call, 2, &count)) return;
    if (!call_find(call, call->words[1], TYPE_LIST, &value)) return;
    if (!value) {
        (counted ? reply_nil_array : reply_nil)(call->out);
        return;
    }
    count = MIN(count, list_length(value->list));
    if (counted) reply_array(call->out, count);
    reply_popped(call, value, end, count);
}

static void lrange(Call *call) {
    int64_t start, stop;
    Value *value;
    if (!call_int(call, 2, &start) || !call_int(call, 3, &stop) ||
        !call_find(call, call->words[1], TYPE_LIST, &value))
        return;
    Span span = companion_span(start, stop, companion_length(value));
    reply_array(call->out, span.count);
    for (size_t i = 0; i < span.count; i++)
        reply_bulk(call->out, list_at(value->list, span.first + i));
}

static void lrem(Call *call) {
    int64_t count;
    Value *value;
    if (!call_int(call, 2, &count)) return;
    if (count == INT64_MIN) {
        call_fail(call, "ERR value is out of range, value must between -9223372036854775807 and "
                        "9223372036854775807");
        return;
    }
    if (!call_find(call, call->words[1], TYPE_LIST, &value)) return;
    ListEnd from = count < 0 ? LIST_RIGHT : LIST_LEFT;
    size_t most = count == 0 ? SIZE_MAX : (size_t)ABS(count);
    size_t removed = value ? list_remove(value->list, call->words[3], from, most) : 0;
    if (removed) companion_shrunk(call, value);
    call_count_changes(call, removed);
    reply_int(call->out, (int64_t)removed);
}

/* The last word. Unlike a stream's BLOCK it is in seconds, and is rounded up to whole ms. */
static bool parse_timeout(Call *call, int64_t *timeout_ms) {
    g_autofree Str *word = str_new(call->words[call->count - 1]);
    char *end;
    errno = 0;
    long double seconds = strtold(word->data, &end);
    if (word->length == 0 || g_ascii_isspace(word->data[0]) || end != word->data + word->length ||
        isnan(seconds) || errno == ERANGE)
        return call_fail(call, "ERR timeout is not a float or out of range");
    long double ms = ceill(seconds * 1000);
    if (ms < 0) return call_fail(call, "ERR timeout is negative");
    if (ms > INT64_MAX - call->now_ms) return call_fail(call, "ERR timeout is out of range");
    *timeout_ms = (int64_t)ms;
    return true;
}

static void pop_or_block(Call *call, ListEnd end) {
    Wait wait = {.keys = call->words + 1, .key_count = call->count - 2, .type = TYPE_LIST};
    if (!parse_timeout(call, &wait.timeout_ms)) return;
    for (size_t i = 0; i < wait.key_count; i++) {
        Value *value;
        if (!call_find(call, wait.keys[i], TYPE_LIST, &value)) return;
        if (!value) continue;
        reply_array(call->out, 2);
        reply_bulk(call->out, value->key);
        reply_popped(call, value, end, 1);
        return;
    }
    call_block(call, &wait);
}

static bool parse_end(Call *call, size_t index, ListEnd *end) {
    *end = str_is(call->words[index], "LEFT") ? LIST_LEFT : LIST_RIGHT;
    return *end == LIST_LEFT || str_is(call->words[index], "RIGHT") ||
           call_fail(call, ERROR_SYNTAX);
}

static void move(Call *call, bool may_block) {
    ListEnd from, to;
    Wait wait = {.keys = call->words + 1, .key_count = 1, .type = TYPE_LIST};
    Value *source;
    if (!parse_end(call, 3, &from) || !parse_end(call, 4, &to) ||
        (may_block && !parse_timeout(call, &wait.timeout_ms)) ||
        !call_find(call, call->words[1], TYPE_LIST, &source))
        return;
    if (!source) {
        if (may_block && !call->client->transaction.executing)
            call_block(call, &wait);
        else
            reply_nil(call->out);
        return;
    }
    Value *destination = companion_open(call, call->words[2], TYPE_LIST);
    if (!destination) return;
    g_autofree Str *element = list_pop(source->list, from);
    list_push(destination->list, to, *element);
    call_changed(call, destination->key);
    companion_shrunk(call, source);
    reply_bulk(call->out, *element);
}

static void lpush(Call *call) {
    push(call, LIST_LEFT);
}

static void rpush(Call *call) {
    push(call, LIST_RIGHT);
}

static void lpop(Call *call) {
    pop(call, LIST_LEFT);
}

static void rpop(Call *call) {
    pop(call, LIST_RIGHT);
}

static void blpop(Call *call) {
    pop_or_block(call, LIST_LEFT);
}

static void brpop(Call *call) {
    pop_or_block(call, LIST_RIGHT);
}

static void lmove(Call *call) {
    move(call, false);
}

static void blmove(Call *call) {
    move(call, true);
}

static void llen(Call *call) {
    companion_reply_length(call, TYPE_LIST);
}

static void lindex(Call *call) {
    int64_t index = 0;
    Value *value;
    if (!call_find(call, call->words[1], TYPE_LIST, &value) ||
        (value && !call_int(call, 2, &index)))
        return;
    Span span = companion_span(index, index, companion_length(value));
    if (value && span.count)
        reply_bulk(call->out, list_at(value->list, span.first));
    else
        reply_nil(call->out);
}

static void ltrim(Call *call) {
    int64_t start, stop;
    Value *value;
    if (!call_int(call, 2, &start) || !call_int(call, 3, &stop) ||
        !call_find(call, call->words[1], TYPE_LIST, &value))
        return;
    reply_ok(call->out);
    if (!value) return;
    Span kept = companion_span(start, stop, list_length(value->list));
    call_count_changes(call, list_length(value->list) - kept.count);
    for (size_t i = 0; i < kept.first; i++) g_free(list_pop(value->list, LIST_LEFT));
    while (list_length(value->list) > kept.count) g_free(list_pop(value->list, LIST_RIGHT));
    companion_shrunk(call, value);
}

const Command list_commands[] = {
    {"LPUSH", lpush, -3, COMMAND_WRITE | COMMAND_GROWS, "key element [element ...]",
     "Add elements at the left end of a list.", NULL},
    {"RPUSH", rpush, -3, COMMAND_WRITE | COMMAND_GROWS, "key element [element ...]",
     "Add elements at the right end of a list.", NULL},
    {"LPOP", lpop, -2, COMMAND_WRITE, "key [count]", "Take elements off the left end.", NULL},
    {"RPOP", rpop, -2, COMMAND_WRITE, "key [count]", "Take elements off the right end.", NULL},
    {"BLPOP", blpop, -3, COMMAND_WRITE | COMMAND_BLOCKING, "key [key ...] seconds",
     "Take the leftmost element, waiting for one if need be.", NULL},
    {"BRPOP", brpop, -3, COMMAND_WRITE | COMMAND_BLOCKING, "key [key ...] seconds",
     "Take the rightmost element, waiting for one if need be.", NULL},
    {"LMOVE", lmove, 5, COMMAND_WRITE | COMMAND_GROWS, "source destination LEFT|RIGHT LEFT|RIGHT",
     "Move an element from one list to another in one step.", NULL},
    {"BLMOVE", blmove, 6, COMMAND_WRITE | COMMAND_BLOCKING | COMMAND_GROWS,
     "source destination LEFT|RIGHT LEFT|RIGHT seconds",
     "Move an element to another list, waiting for one if need be.", NULL},
    {"LRANGE", lrange, 4, 0, "key start stop", "Read a part of a list; -1 is its last element.",
     NULL},
    {"LREM", lrem, 4, COMMAND_WRITE, "key count element",
     "Remove copies of an element: from the right if count < 0, and all if it is 0.", NULL},
    {"LLEN", llen, 2, 0, "key", "Count the elements of a list.", NULL},
    {"LINDEX", lindex, 3, 0, "key index", "Read one element of a list; -1 is the last.", NULL},
    {"LTRIM", ltrim, 4, COMMAND_WRITE, "key start stop", "Keep only a part of a list.", NULL},
    {0},
};
