#include "model/idempotence.h"

#include <xxhash.h>

typedef struct {
    Str message;
    StreamId id;
    int64_t recorded_ms;
    GList link;
} IdempotenceRecord;

typedef struct {
    Str name;
    GHashTable *records; /* a message ID (Str *) -> its IdempotenceRecord */
    bool has_recorded;
    GQueue order; /* the same, oldest first */
} Producer;

static void producer_free(gpointer data) {
    Producer *producer = data;
    g_hash_table_unref(producer->records);
    g_free(producer);
}

static Producer *find_producer(const Idempotence *memory, Str name) {
    return memory->producers ? g_hash_table_lookup(memory->producers, &name) : NULL;
}

static Producer *add_producer(Idempotence *memory, Str name) {
    if (!memory->producers)
        memory->producers = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, producer_free);
    Producer *producer = g_malloc(sizeof *producer + name.length);
    *producer =
        (Producer){.name = str_place(producer + 1, name),
                   .records = g_hash_table_new_full(str_key_hash, str_key_equal, NULL, g_free)};
    g_hash_table_insert(memory->producers, &producer->name, producer);
    return producer;
}

static void drop_oldest(Idempotence *memory, Producer *producer) {
    IdempotenceRecord *oldest = g_queue_pop_head_link(&producer->order)->data;
    g_hash_table_remove(producer->records, &oldest->message);
    memory->tracked--;
}

/* Redis looks for due records about once a second. Here that is on each whole second. */
static void drop_expired(Idempotence *memory, Producer *producer, int64_t now_ms) {
    int64_t looked_ms = now_ms - now_ms % 1000;
    int64_t newest_due_ms = looked_ms - memory->limits.duration_s * 1000;
    for (const IdempotenceRecord *oldest; (oldest = g_queue_peek_head(&producer->order));) {
        if (oldest->recorded_ms >= looked_ms || newest_due_ms < 0 ||
            oldest->id.ms > (uint64_t)newest_due_ms)
            return;
        drop_oldest(memory, producer);
    }
}

const StreamId *idempotence_find(Idempotence *memory, Str name, Str message, int64_t now_ms) {
    Producer *producer = find_producer(memory, name);
    if (!producer) return NULL;
    drop_expired(memory, producer, now_ms);
    const IdempotenceRecord *record = g_hash_table_lookup(producer->records, &message);
    return record ? &record->id : NULL;
}

void idempotence_record(Idempotence *memory, Str name, Str message, StreamId id, int64_t now_ms) {
    Producer *producer = find_producer(memory, name);
    if (!producer) producer = add_producer(memory, name);
    producer->has_recorded = true;
    IdempotenceRecord *record = g_malloc(sizeof *record + message.length);
    *record = (IdempotenceRecord){str_place(record + 1, message), id, now_ms, {.data = record}};
    g_hash_table_insert(producer->records, &record->message, record);
    g_queue_push_tail_link(&producer->order, &record->link);
    memory->tracked++;
    memory->added++;
    if (producer->order.length > memory->limits.max_size) drop_oldest(memory, producer);
}

void idempotence_meet(Idempotence *memory, Str name) {
    if (!find_producer(memory, name)) add_producer(memory, name);
}

size_t idempotence_sweep(Idempotence *memory, int64_t now_ms) {
    if (!memory->producers) return 0;
    if (memory->swept_s == now_ms / 1000) return g_hash_table_size(memory->producers);
    memory->swept_s = now_ms / 1000;
    GHashTableIter at;
    g_hash_table_iter_init(&at, memory->producers);
    for (gpointer data; g_hash_table_iter_next(&at, NULL, &data);) {
        Producer *producer = data;
        drop_expired(memory, producer, now_ms);
        if (producer->has_recorded && producer->order.length == 0) g_hash_table_iter_remove(&at);
    }
    return g_hash_table_size(memory->producers);
}

static void copy_records(G_GNUC_UNUSED gpointer name, gpointer data, gpointer copy) {
    const Producer *producer = data;
    for (const GList *link = producer->order.head; link; link = link->next) {
        const IdempotenceRecord *record = link->data;
        idempotence_record(copy, producer->name, record->message, record->id, record->recorded_ms);
    }
}

void idempotence_copy(Idempotence *copy, const Idempotence *original) {
    *copy = (Idempotence){.limits = original->limits};
    if (original->producers) g_hash_table_foreach(original->producers, copy_records, copy);
    copy->added = original->added;
    copy->duplicates = original->duplicates;
}

void idempotence_forget(Idempotence *memory) {
    g_clear_pointer(&memory->producers, g_hash_table_unref);
    memory->tracked = 0;
}

bool idempotence_configure(Idempotence *memory, IdempotenceLimits limits) {
    bool changes = limits.duration_s != memory->limits.duration_s ||
                   limits.max_size != memory->limits.max_size;
    if (changes) idempotence_forget(memory);
    memory->limits = limits;
    return changes;
}

Str idempotence_content_id(const Str *words, size_t count, char id[CONTENT_ID_BYTES]) {
    /* A sum of the pairs' hashes does not depend on their order. */
    uint64_t sums[2] = {0, 0};
    for (size_t i = 0; i < count; i += 2) {
        XXH128_hash_t pair = XXH3_128bits_withSeed(words[i + 1].data, words[i + 1].length,
                                                   XXH3_64bits(words[i].data, words[i].length));
        sums[0] += pair.low64;
        sums[1] += pair.high64;
    }
    return str_place(id, (Str){(const char *)sums, CONTENT_ID_BYTES});
}
