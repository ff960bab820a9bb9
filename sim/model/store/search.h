/* Searching something sorted from a guess. In a million entries each probe is a wait for memory,
 * and IDs are spread evenly enough that a guess spares most of them. A bad guess costs at most
 * twice the probes of a binary search. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "model/id.h"

/* What things are sorted by: two numbers, of which the second breaks ties. */
typedef struct {
    uint64_t major, minor;
} SortKey;

static inline SortKey key_of_id(StreamId id) {
    return (SortKey){id.ms, id.seq};
}

static inline bool key_is_below(SortKey a, SortKey b) {
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
}

/* Where a key would be among `count` that are spread evenly from `first` to `last`: below `count`,
 * unless that is 0. */
static inline size_t search_guess(SortKey key, SortKey first, SortKey last, size_t count) {
    if (count < 2 || !key_is_below(first, key)) return 0;
    if (!key_is_below(key, last)) return count - 1;
    double share = first.major == last.major
                       ? (double)(key.minor - first.minor) / (double)(last.minor - first.minor)
                       : (double)(key.major - first.major) / (double)(last.major - first.major);
    return (size_t)(share * (double)(count - 1) + 0.5);
}

static inline size_t search_guess_id(StreamId id, StreamId first, StreamId last, size_t count) {
    return search_guess(key_of_id(id), key_of_id(first), key_of_id(last), count);
}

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
