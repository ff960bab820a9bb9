#include "python/memo.h"

#include "base/draw.h"

static uint64_t time_of(const Turn *turn) {
    return turn->facts & FACT_CLOCK ? (uint64_t)turn->event.number : 0;
}

static uint64_t seed_of(const Turn *turn) {
    return turn->facts & FACT_SEED ? turn->seed : 0;
}

static guint hash(const void *key) {
    const Turn *turn = key;
    return (guint)draw((uintptr_t)turn->previous ^ seed_of(turn), str_hash(turn->event.payload),
                       time_of(turn));
}

static gboolean equal(const void *first, const void *second) {
    const Turn *a = first, *b = second;
    return a->previous == b->previous && a->facts == b->facts && time_of(a) == time_of(b) &&
           seed_of(a) == seed_of(b) && a->event.kind == b->event.kind &&
           a->event.channel == b->event.channel && str_equal(a->event.payload, b->event.payload);
}

void memo_clear(Memo *memo) {
    g_clear_pointer(&memo->turns, g_hash_table_unref);
    memo->bytes = 0;
}

const Turn *memo_find(const Memo *memo, Turn wanted) {
    const Turn *found = NULL;
    for (wanted.facts = 0; memo->turns && !found && wanted.facts <= ALL_FACTS; wanted.facts++)
        found = g_hash_table_lookup(memo->turns, &wanted);
    return found;
}

const Turn *memo_add(Memo *memo, Turn turn) {
    g_assert(!(turn.facts & ~(unsigned)ALL_FACTS)); /* or memo_find would never ask for it */
    if (!memo->turns) memo->turns = g_hash_table_new_full(hash, equal, g_free, NULL);
    const Turn *known = g_hash_table_lookup(memo->turns, &turn);
    if (known) return known;
    size_t bytes = sizeof turn + turn.event.payload.length + turn.records.length;
    Turn *kept = g_malloc(bytes);
    *kept = turn;
    kept->event.payload = str_place(kept + 1, turn.event.payload);
    kept->records = str_place((char *)(kept + 1) + turn.event.payload.length, turn.records);
    g_hash_table_add(memo->turns, kept);
    memo->bytes += bytes;
    return kept;
}
