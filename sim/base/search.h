/* Searching something sorted from a guess. In a million entries each probe is a wait for memory,
 * and IDs are spread evenly enough that a guess spares most of them. A bad guess costs at most
 * twice the probes of a binary search. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How many of the `count` items come before the one that is sought. */
static inline size_t search_from(size_t guess, size_t count,
                                 bool (*is_before)(const void *context, size_t item),
                                 const void *context) {
    size_t low = 0, high = count;
    /* Stride away from the guess until it has been overshot, and then halve. */
    for (size_t item = guess, stride = 1; item >= low && item < high; stride *= 2) {
        if (is_before(context, item)) {
            low = item + 1;
            item += stride;
        } else {
            high = item;
            item -= stride;
        }
    }
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (is_before(context, middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
