#include "model/directory.h"

#include "base/search.h"

/* The last row is never a hole, and its node may have outgrown its `ceiling`. */
struct DirectoryRow {
    StreamId ceiling;
    Node *node;    /* NULL in a hole */
    size_t onward; /* in a hole: a later row, with only holes in between */
};

void directory_add(Directory *directory, Node *node) {
    if (directory->row_count == directory->capacity) {
        directory->capacity = MAX(1, 2 * directory->capacity);
        directory->rows = g_renew(DirectoryRow, directory->rows, directory->capacity);
    }
    node->row = directory->row_count++;
    DirectoryRow *row = &directory->rows[node->row];
    *row = (DirectoryRow){.ceiling = node->ceiling, .node = node};
    if (node->row > 0) row[-1].ceiling = row[-1].node->ceiling;
    directory->node_count++;
    directory_unspare(directory, node);
}

static void close_holes(Directory *directory) {
    size_t kept = 0;
    for (DirectoryRow *row = directory->rows; kept < directory->node_count; row++) {
        if (!row->node) continue;
        row->node->row = kept;
        directory->rows[kept++] = *row;
    }
    directory->row_count = kept;
    peaks_clear(&directory->spared);
}

void directory_remove(Directory *directory, const Node *node) {
    directory->rows[node->row].node = NULL;
    directory->rows[node->row].onward = node->row + 1;
    directory->node_count--;
    while (directory->row_count > 0 && !directory->rows[directory->row_count - 1].node)
        directory->row_count--;
    if (directory->row_count > 2 * directory->node_count) close_holes(directory);
}

void directory_lower_ceiling(Directory *directory, StreamId ceiling) {
    for (size_t i = directory->row_count; i-- > 0;) {
        DirectoryRow *row = &directory->rows[i];
        if (id_compare(row->node ? row->node->ceiling : row->ceiling, ceiling) <= 0) return;
        if (row->node) node_lower_ceiling(row->node, ceiling);
        peaks_set(&directory->spared, i, PEAK_HIGHEST);
        row->ceiling = ceiling;
    }
}

void directory_clear(Directory *directory) {
    g_free(directory->rows);
    peaks_clear(&directory->spared);
    *directory = (Directory){0};
}

typedef struct {
    const DirectoryRow *rows;
    StreamId id;
} Search;

static inline bool row_is_before(const void *context, size_t row) {
    const Search *search = context;
    return id_compare(search->rows[row].ceiling, search->id) < 0;
}

Node *directory_find(const Directory *directory, StreamId id) {
    DirectoryRow *rows = directory->rows;
    size_t last = directory->row_count - 1;
    size_t guess = id_guess_place(id, rows[0].ceiling, rows[last].ceiling, last);
    size_t at = search_from(guess, last, row_is_before, &(Search){rows, id});
    /* Each hole that is passed learns a short cut. */
    for (; !rows[at].node; at = rows[at].onward)
        if (!rows[rows[at].onward].node) rows[at].onward = rows[rows[at].onward].onward;
    return rows[at].node;
}

/* A trim must stop at an empty node, to remove it. It must also stop where XSETID has left a last
 * ID that may be higher than those of later nodes. */
void directory_spare(Directory *directory, const Node *node) {
    bool can_be_passed = node->live > 0 && id_equal(node->last_id, node->ceiling);
    peaks_set(&directory->spared, node->row, can_be_passed ? node->live : PEAK_HIGHEST);
}

void directory_unspare(Directory *directory, const Node *node) {
    if (directory_is_spared(directory, node))
        peaks_set(&directory->spared, node->row, PEAK_HIGHEST);
}

bool directory_is_spared(const Directory *directory, const Node *node) {
    return peaks_get(&directory->spared, node->row) != PEAK_HIGHEST;
}

Node *directory_pass_spared(Directory *directory, const Node *node, uint64_t most) {
    for (size_t row = node->row;
         (row = peaks_next(&directory->spared, row, most)) < directory->row_count;) {
        if (directory->rows[row].node) return directory->rows[row].node;
        peaks_set(&directory->spared, row, 0);
    }
    return NULL;
}
