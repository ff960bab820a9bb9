#include "world/timers.h"

#include <glib.h>

static bool is_before(const void *first, const void *second) {
    const Timer *a = first, *b = second;
    if (a->at_ms != b->at_ms) return a->at_ms < b->at_ms;
    return a->rank != b->rank ? a->rank < b->rank : a->arrival < b->arrival;
}

void timers_add(Timers *timers, Timer timer) {
    Timer *kept = timers->spare ? timers->spare : g_new0(Timer, 1);
    timers->spare = kept->subject;
    *kept = timer;
    kept->arrival = timers->arrivals++;
    timers->heap.is_before = is_before;
    heap_add(&timers->heap, kept);
}

Timer timers_take(Timers *timers) {
    Timer *kept = heap_first(&timers->heap);
    g_assert(kept);
    heap_remove(&timers->heap, kept);
    Timer timer = *kept;
    kept->subject = timers->spare;
    timers->spare = kept;
    return timer;
}

void timers_clear(Timers *timers) {
    for (size_t i = 0; i < timers->heap.count; i++) g_free(timers->heap.items[i]);
    heap_clear(&timers->heap);
    for (Timer *spare; (spare = timers->spare); g_free(spare)) timers->spare = spare->subject;
}
