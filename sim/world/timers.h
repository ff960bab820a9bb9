/* The event queue: what is due next in virtual time. Ties go by `rank`, then by arrival, so the
 * order never depends on an address or on a library. */
#pragma once

#include <stdint.h>

#include "base/heap.h"

typedef struct {
    HeapIndex heap_index;
    int64_t at_ms;
    uint64_t rank;
    void (*fire)(void *subject, uint64_t ticket);
    void *subject;
    uint64_t ticket; /* timers are never cancelled: `fire` can tell a stale one by this */
    uint64_t arrival;
} Timer;

typedef struct {
    Heap heap;
    Timer *spare; /* those that have fired, to be used again: each names the next as its subject */
    uint64_t arrivals;
} Timers;

void timers_add(Timers *timers, Timer timer);
/* There must be one. */
Timer timers_take(Timers *timers);
void timers_clear(Timers *timers);

static inline int64_t timers_next_ms(const Timers *timers) {
    const Timer *first = heap_first(&timers->heap);
    return first ? first->at_ms : INT64_MAX;
}
