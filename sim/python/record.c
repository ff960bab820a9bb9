#include "python/record.h"

typedef struct {
    uint8_t kind, unused;
    uint16_t channel;
    uint32_t length;
    int64_t number;
} Head;
G_STATIC_ASSERT(sizeof(Head) == RECORD_HEAD_BYTES);

void record_put(GString *out, Record record) {
    g_assert(record.payload.length <= UINT32_MAX);
    Head head = {(uint8_t)record.kind, 0, GUINT16_TO_LE(record.channel),
                 GUINT32_TO_LE((uint32_t)record.payload.length), GINT64_TO_LE(record.number)};
    buffer_add(out, &head, sizeof head);
    buffer_add(out, record.payload.data, record.payload.length);
}

bool record_take(Str *rest, Record *record) {
    Head head;
    if (rest->length < sizeof head) return false;
    memcpy(&head, rest->data, sizeof head);
    Str payload = {rest->data + sizeof head, GUINT32_FROM_LE(head.length)};
    if (rest->length - sizeof head < payload.length) return false;
    *record =
        (Record){head.kind, GUINT16_FROM_LE(head.channel), GINT64_FROM_LE(head.number), payload};
    *rest = (Str){payload.data + payload.length, rest->length - sizeof head - payload.length};
    return true;
}
