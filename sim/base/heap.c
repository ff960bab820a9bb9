#include "base/heap.h"

#include <glib.h>

static void put(Heap *heap, size_t index, HeapIndex *item) {
    heap->items[index] = item;
    *item = index;
}

/* Fills the hole with the item, after moving the hole up or down to where the item belongs. */
static void fill(Heap *heap, size_t hole, HeapIndex *item) {
    HeapIndex **items = heap->items;
    for (; hole > 0 && heap->is_before(item, items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put(heap, hole, items[(hole - 1) / 2]);
    for (size_t child; (child = 2 * hole + 1) < heap->count; hole = child) {
        if (child + 1 < heap->count && heap->is_before(items[child + 1], items[child])) child++;
        if (!heap->is_before(items[child], item)) break;
        put(heap, hole, items[child]);
    }
    put(heap, hole, item);
}

void heap_add(Heap *heap, void *item) {
    if (heap->count == heap->capacity) {
        heap->capacity = MAX(16, 2 * heap->capacity);
        heap->items = g_renew(HeapIndex *, heap->items, heap->capacity);
    }
    fill(heap, heap->count++, item);
}

void heap_remove(Heap *heap, void *item) {
    size_t hole = *(HeapIndex *)item;
    g_assert(hole < heap->count && heap->items[hole] == item);
    if (hole < --heap->count) fill(heap, hole, heap->items[heap->count]);
}

void heap_clear(Heap *heap) {
    g_free(heap->items);
    *heap = (Heap){.is_before = heap->is_before};
}
