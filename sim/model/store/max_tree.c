#include "model/store/max_tree.h"

#include <glib.h>

static void raise_from_children(uint32_t *items, size_t item) {
    items[item] = MAX(items[2 * item], items[2 * item + 1]);
}

static void widen(MaxTree *tree, size_t width) {
    uint32_t *items = g_new(uint32_t, 2 * width);
    for (size_t place = 0; place < width; place++) items[width + place] = max_tree_get(tree, place);
    for (size_t item = width - 1; item > 0; item--) raise_from_children(items, item);
    g_free(tree->items);
    *tree = (MaxTree){items, width};
}

void max_tree_set(MaxTree *tree, size_t place, uint32_t height) {
    if (max_tree_get(tree, place) == height) return;
    if (place >= tree->width) widen(tree, (size_t)1 << g_bit_storage(place));
    size_t item = tree->width + place;
    tree->items[item] = height;
    while (item /= 2) raise_from_children(tree->items, item);
}

size_t max_tree_next(const MaxTree *tree, size_t place, uint64_t level) {
    if (place >= tree->width) return place;
    level = MIN(level, MAX_TREE_HIGHEST - 1);
    /* Up and to the right, to the first subtree that holds one; then down to it. */
    size_t item = tree->width + place;
    for (; tree->items[item] <= level; item++) {
        while (item % 2) item /= 2;
        if (item == 0) return tree->width;
    }
    while (item < tree->width) item = 2 * item + (tree->items[2 * item] <= level);
    return item - tree->width;
}

void max_tree_clear(MaxTree *tree) {
    g_free(tree->items);
    *tree = (MaxTree){0};
}
