/* A queue of what is due soonest. It holds pointers to the caller's items, each of which begins
 * with a HeapIndex, so that any of them can be taken out. The order must be total: it then never
 * depends on an address or on how the heap was built. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef size_t HeapIndex;

typedef struct {
    bool (*is_before)(const void *a, const void *b);
    HeapIndex **items;
    size_t count, capacity;
} Heap;

/* What decides an item's order must not change while it is in the heap. */
void heap_add(Heap *heap, void *item);
void heap_remove(Heap *heap, void *item);
/* The items stay the caller's. */
void heap_clear(Heap *heap);

/* NULL if the heap is empty. */
static inline void *heap_first(const Heap *heap) {
    return heap->count ? heap->items[0] : NULL;
}
