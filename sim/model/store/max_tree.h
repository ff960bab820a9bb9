/* An endless row of heights, which finds the next one above a level in logarithmic time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Above every level. It is the height of each place until that is set. */
#define MAX_TREE_HIGHEST UINT32_MAX

typedef struct {
    uint32_t *items; /* item i is the higher of items 2i and 2i + 1; the row begins at `width` */
    size_t width;
} MaxTree;

void max_tree_set(MaxTree *tree, size_t place, uint32_t height);
/* The first place from this one on that is higher than the level. */
size_t max_tree_next(const MaxTree *tree, size_t place, uint64_t level);
/* Every place is MAX_TREE_HIGHEST again, and no memory is held. */
void max_tree_clear(MaxTree *tree);

static inline uint32_t max_tree_get(const MaxTree *tree, size_t place) {
    return place < tree->width ? tree->items[tree->width + place] : MAX_TREE_HIGHEST;
}
