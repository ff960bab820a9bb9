/* An endless row of heights, which finds the next one above a level in logarithmic time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Above every level. It is the height of each place until that is set. */
#define PEAK_HIGHEST UINT32_MAX

typedef struct {
    uint32_t *tree; /* item i is the higher of items 2i and 2i + 1; the row begins at `width` */
    size_t width;
} Peaks;

void peaks_set(Peaks *peaks, size_t place, uint32_t height);
/* The first place from this one on that is higher than the level. */
size_t peaks_next(const Peaks *peaks, size_t place, uint64_t level);
/* Every place is PEAK_HIGHEST again, and no memory is held. */
void peaks_clear(Peaks *peaks);

static inline uint32_t peaks_get(const Peaks *peaks, size_t place) {
    return place < peaks->width ? peaks->tree[peaks->width + place] : PEAK_HIGHEST;
}
