/* What makes XADD safe to retry: for each producer, the entry that each of its recent message IDs
 * became. The memory is short, in count and in time; a retry that comes later is added again. */
#pragma once

#include "model/id.h"

typedef struct {
    int64_t duration_s, max_size; /* the size is per producer */
} IdempotenceLimits;

enum { IDEMPOTENCE_MOST_SECONDS = 86400, IDEMPOTENCE_MOST_RECORDS = 10000 };

typedef struct {
    IdempotenceLimits limits;
    GHashTable *producers; /* NULL until the first record */
    int64_t tracked;       /* records now */
    int64_t added, duplicates;
    int64_t swept_s; /* records fall due on whole seconds, so one sweep in each will do */
} Idempotence;

void idempotence_copy(Idempotence *copy, const Idempotence *original);
void idempotence_forget(Idempotence *memory);
/* A change of either limit forgets every record. Returns whether there was one. */
bool idempotence_configure(Idempotence *memory, IdempotenceLimits limits);

/* The entry that this message of the named producer became, or NULL. */
const StreamId *idempotence_find(Idempotence *memory, Str name, Str message, int64_t now_ms);
/* The message must not be known. */
void idempotence_record(Idempotence *memory, Str name, Str message, StreamId id, int64_t now_ms);
/* Tracks a producer that has no record, as Redis does after its XADD has failed. */
void idempotence_meet(Idempotence *memory, Str name);
/* Drops every record whose time is up, and returns how many producers are still tracked. */
size_t idempotence_sweep(Idempotence *memory, int64_t now_ms);

/* IDMPAUTO's message ID: the same for the same name-value pairs in any order. */
enum { CONTENT_ID_BYTES = 16 };
Str idempotence_content_id(const Str *words, size_t count, char id[CONTENT_ID_BYTES]);
