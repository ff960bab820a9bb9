#include "world/timers.h"

#include <glib.h>
#include <stdbool.h>

static bool is_before(const Timer *a, const Timer *b) {
    if (a->at_ms != b->at_ms) return a->at_ms < b->at_ms;
    return a->rank != b->rank ? a->rank < b->rank : a->arrival < b->arrival;
}

void timers_add(Timers *timers, Timer timer) {
    if (timers->count == timers->capacity) {
        timers->capacity = MAX(16, 2 * timers->capacity);
        timers->heap = g_renew(Timer, timers->heap, timers->capacity);
    }
    timer.arrival = timers->arrivals++;
    size_t hole = timers->count++;
    for (; hole > 0 && is_before(&timer, &timers->heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        timers->heap[hole] = timers->heap[(hole - 1) / 2];
    timers->heap[hole] = timer;
}

Timer timers_take(Timers *timers) {
    g_assert(timers->count > 0);
    Timer *heap = timers->heap, first = heap[0];
    size_t last = --timers->count, hole = 0;
    for (size_t child = 1; child < last; hole = child, child = 2 * hole + 1) {
        if (child + 1 < last && is_before(&heap[child + 1], &heap[child])) child++;
        if (!is_before(&heap[child], &heap[last])) break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[last];
    return first;
}

void timers_clear(Timers *timers) {
    g_free(timers->heap);
    *timers = (Timers){0};
}
