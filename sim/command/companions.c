#include "command/companions.h"

static void *new_collection(ValueType type) {
    switch (type) {
    case TYPE_LIST: return list_new();
    case TYPE_SET: return set_new();
    case TYPE_ZSET: return zset_new();
    case TYPE_HASH: return hash_new();
    default: g_assert_not_reached();
    }
}

Value *companion_open(Call *call, Str key, ValueType type) {
    Value *value;
    if (!call_find(call, key, type, &value)) return NULL;
    return value ? value : call_put(call, key, type, new_collection(type));
}

size_t companion_length(const Value *value) {
    if (!value) return 0;
    switch (value->type) {
    case TYPE_LIST: return list_length(value->list);
    case TYPE_SET: return hash_length(value->set->members);
    case TYPE_ZSET: return zset_length(value->zset);
    case TYPE_HASH: return hash_length(value->hash);
    default: g_assert_not_reached();
    }
}

void companion_shrunk(Call *call, Value *value) {
    if (companion_length(value) == 0)
        call_delete(call, value);
    else
        call_changed(call, value->key);
}

void companion_reply_length(Call *call, ValueType type) {
    Value *value;
    if (call_find(call, call->words[1], type, &value))
        reply_int(call->out, (int64_t)companion_length(value));
}

static bool remove_named(Value *value, Str name) {
    if (value->type == TYPE_ZSET) return zset_remove(value->zset, name);
    return hash_remove(value->type == TYPE_SET ? value->set->members : value->hash, name);
}

void companion_remove_named(Call *call, ValueType type) {
    Value *value;
    if (!call_find(call, call->words[1], type, &value)) return;
    int64_t removed = 0;
    for (size_t i = 2; value && i < call->count; i++)
        removed += remove_named(value, call->words[i]);
    if (removed) companion_shrunk(call, value);
    call_count_changes(call, (uint64_t)removed);
    reply_int(call->out, removed);
}

bool companion_increment(Call *call, const Str *text, int64_t step, const char *error, Str **sum) {
    int64_t number = 0;
    if (text && !str_to_int(*text, &number)) return call_fail(call, error);
    if (__builtin_add_overflow(number, step, &number))
        return call_fail(call, "ERR increment or decrement would overflow");
    char digits[INT_TEXT_MAX];
    *sum = str_new((Str){digits, int_to_text(number, digits)});
    reply_int(call->out, number);
    return true;
}

bool companion_count(Call *call, size_t index, size_t *count) {
    int64_t number;
    if (!str_to_int(call->words[index], &number) || number < 0)
        return call_fail(call, "ERR value is out of range, must be positive");
    *count = (size_t)number;
    return true;
}

bool companion_find_to_pop(Call *call, ValueType type, Value **value, size_t *count) {
    *count = 1;
    if (call->count > 3) return call_fail(call, ERROR_SYNTAX);
    if (call->count == 3 && !companion_count(call, 2, count)) return false;
    if (!call_find(call, call->words[1], type, value)) return false;
    *count = MIN(*count, companion_length(*value));
    call_count_changes(call, *count);
    return true;
}

Span companion_span(int64_t start, int64_t stop, size_t length) {
    int64_t end = (int64_t)length;
    start = start < 0 ? MAX(start + end, 0) : start;
    stop = stop < 0 ? stop + end : MIN(stop, end - 1);
    return start > stop ? (Span){0} : (Span){(size_t)start, (size_t)(stop - start + 1)};
}
