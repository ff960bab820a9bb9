/* The event queue: what is due next in virtual time. Ties go by `rank`, then by arrival, so the
 * order never depends on an address or on a library. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t at_ms;
    uint64_t rank;
    void (*fire)(void *subject, uint64_t ticket);
    void *subject;
    uint64_t ticket; /* timers are never cancelled: `fire` can tell a stale one by this */
    uint64_t arrival;
} Timer;

typedef struct {
    Timer *heap;
    size_t count, capacity;
    uint64_t arrivals;
} Timers;

void timers_add(Timers *timers, Timer timer);
/* There must be one. */
Timer timers_take(Timers *timers);
void timers_clear(Timers *timers);

static inline int64_t timers_next_ms(const Timers *timers) {
    return timers->count ? timers->heap[0].at_ms : INT64_MAX;
}
