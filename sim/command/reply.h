/* Replies, before anyone has chosen how to show them. A handler appends items to a buffer in
 * depth-first order; the socket, Lua and the transcript each read the same items back. A reply is
 * plain bytes, so it can be copied and compared. */
#pragma once

#include "model/id.h"

typedef enum {
    REPLY_NIL,       /* $-1 */
    REPLY_NIL_ARRAY, /* *-1 */
    REPLY_INT,
    /* These have text. RESP2 knows the last two as bulk strings. */
    REPLY_STATUS,
    REPLY_ERROR,
    REPLY_BULK,
    REPLY_DOUBLE,
    REPLY_VERBATIM,
    /* These are followed by `count` items. RESP2 knows them all as arrays. */
    REPLY_ARRAY,
    REPLY_MAP, /* count is names plus values */
    REPLY_SET,
    REPLY_PUSH,
} ReplyType;

/* An item is shown in the protocol that its client speaks by then, unless it is pinned to one. */
enum { REPLY_PINNED_TO_RESP2 = 1 << 5, REPLY_PINNED_TO_RESP3 = 1 << 6 };
enum { REPLY_PINS = REPLY_PINNED_TO_RESP2 | REPLY_PINNED_TO_RESP3 };

typedef struct {
    ReplyType type;
    int pin;
    int64_t integer;
    Str text;
    size_t count;
} ReplyItem;

/* Each item is a byte of type and pin, 32 bits of length or count, then its text or its 64-bit
 * integer. */
enum { REPLY_HEAD = 5 };

static inline char *reply_put(GString *out, ReplyType type, size_t size, size_t body) {
    char *at = buffer_extend(out, REPLY_HEAD + body);
    uint32_t size32 = (uint32_t)size;
    at[0] = (char)type;
    memcpy(at + 1, &size32, sizeof size32);
    return at + REPLY_HEAD;
}

static inline void reply_text(GString *out, ReplyType type, Str text) {
    char *body = reply_put(out, type, text.length, text.length);
    if (text.length) memcpy(body, text.data, text.length);
}

static inline void reply_bulk(GString *out, Str text) {
    reply_text(out, REPLY_BULK, text);
}

static inline void reply_int(GString *out, int64_t value) {
    memcpy(reply_put(out, REPLY_INT, sizeof value, sizeof value), &value, sizeof value);
}

static inline void reply_nil(GString *out) {
    reply_put(out, REPLY_NIL, 0, 0);
}

static inline void reply_bulk_or_nil(GString *out, const Str *text) {
    reply_text(out, text ? REPLY_BULK : REPLY_NIL, text ? *text : STR(""));
}

static inline void reply_nil_array(GString *out) {
    reply_put(out, REPLY_NIL_ARRAY, 0, 0);
}

/* Opens an array, map, set or push. The result lets reply_recount correct the count later. */
static inline size_t reply_open(GString *out, ReplyType type, size_t count) {
    reply_put(out, type, count, 0);
    return out->len - REPLY_HEAD;
}

static inline size_t reply_array(GString *out, size_t count) {
    return reply_open(out, REPLY_ARRAY, count);
}

static inline void reply_recount(GString *out, size_t opened, size_t count) {
    uint32_t count32 = (uint32_t)count;
    memcpy(out->str + opened + 1, &count32, sizeof count32);
}

/* Gives the item that starts at `at` another text, and moves all that follows it. */
void reply_retext(GString *out, size_t at, Str text);

void reply_ok(GString *out);
void reply_id(GString *out, StreamId id);
/* The text starts with its code: "ERR syntax error". Line breaks become spaces. */
void reply_error(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool reply_has_items(ReplyType type) {
    return type == REPLY_ARRAY || type == REPLY_MAP || type == REPLY_SET || type == REPLY_PUSH;
}

/* Takes one item off the front of `rest`, which must not be empty. */
static inline ReplyItem reply_next(Str *rest) {
    ReplyItem item = {.type = (ReplyType)(rest->data[0] & ~REPLY_PINS),
                      .pin = rest->data[0] & REPLY_PINS};
    uint32_t size;
    memcpy(&size, rest->data + 1, sizeof size);
    item.count = reply_has_items(item.type) ? size : 0;
    item.text = (Str){rest->data + REPLY_HEAD, size - item.count};
    if (item.type == REPLY_INT) memcpy(&item.integer, item.text.data, sizeof item.integer);
    rest->data += REPLY_HEAD + item.text.length;
    rest->length -= REPLY_HEAD + item.text.length;
    return item;
}

/* Takes one whole reply, nested items and all, off the front of `rest`. */
Str reply_take(Str *rest);

/* Appends one whole reply as redis-cli shows it. Every line ends in \n. */
void reply_show(GString *out, Str reply);
/* The same for redis-cli -3, which tells maps, sets and doubles apart. */
void reply_show_resp3(GString *out, Str reply);

/* Pins the items between these bytes to RESP3 or to RESP2. */
void reply_pin(GString *out, size_t at, size_t end, bool resp3);

static inline bool reply_is_in_resp3(const ReplyItem *item, bool client_speaks_resp3) {
    return item->pin ? item->pin == REPLY_PINNED_TO_RESP3 : client_speaks_resp3;
}
