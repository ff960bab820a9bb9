#include "base/peaks.h"

#include <glib.h>

static void raise_from_children(uint32_t *tree, size_t item) {
    tree[item] = MAX(tree[2 * item], tree[2 * item + 1]);
}

static void widen(Peaks *peaks, size_t width) {
    uint32_t *tree = g_new(uint32_t, 2 * width);
    for (size_t place = 0; place < width; place++) tree[width + place] = peaks_get(peaks, place);
    for (size_t item = width - 1; item > 0; item--) raise_from_children(tree, item);
    g_free(peaks->tree);
    *peaks = (Peaks){tree, width};
}

void peaks_set(Peaks *peaks, size_t place, uint32_t height) {
    if (peaks_get(peaks, place) == height) return;
    if (place >= peaks->width) widen(peaks, (size_t)1 << g_bit_storage(place));
    size_t item = peaks->width + place;
    peaks->tree[item] = height;
    while (item /= 2) raise_from_children(peaks->tree, item);
}

size_t peaks_next(const Peaks *peaks, size_t place, uint64_t level) {
    if (place >= peaks->width) return place;
    level = MIN(level, PEAK_HIGHEST - 1);
    /* Up and to the right, to the first subtree that holds one; then down to it. */
    size_t item = peaks->width + place;
    for (; peaks->tree[item] <= level; item++) {
        while (item % 2) item /= 2;
        if (item == 0) return peaks->width;
    }
    while (item < peaks->width) item = 2 * item + (peaks->tree[2 * item] <= level);
    return item - peaks->width;
}

void peaks_clear(Peaks *peaks) {
    g_free(peaks->tree);
    *peaks = (Peaks){0};
}
