/* What the commands on strings, hashes, sets, lists and sorted sets have in common. As in call.h, a
 * helper that returns false has already replied with the error. */
#pragma once

#include "command/call.h"

/* The value of the call's key, made empty if there is none. The caller must then fill it: Redis
 * keeps no empty collection. NULL if the key has another type. */
Value *companion_open(Call *call, Str key, ValueType type);
/* How many elements the collection has; 0 for NULL. */
size_t companion_length(const Value *value);
/* Elements have been removed. The key goes with the last of them. */
void companion_shrunk(Call *call, Value *value);

/* The whole of HLEN, SCARD, LLEN and ZCARD. */
void companion_reply_length(Call *call, ValueType type);
/* The whole of HDEL, SREM and ZREM. */
void companion_remove_named(Call *call, ValueType type);

/* Adds a step to the integer in `text`, which counts as 0 if NULL, and replies with the sum. Sets
 * *sum to its digits, to be released with g_free. */
bool companion_increment(Call *call, const Str *text, int64_t step, const char *error, Str **sum);

/* Word `index` as how many to pop. */
bool companion_count(Call *call, size_t index, size_t *count);
/* Reads "key [count]" for SPOP and ZPOPMIN. The count is cut down to what the key holds. */
bool companion_find_to_pop(Call *call, ValueType type, Value **value, size_t *count);

typedef struct {
    size_t first, count;
} Span;

/* The indices from `start` to `stop`, both included, that exist. Negative ones count from the end.
 */
Span companion_span(int64_t start, int64_t stop, size_t length);
