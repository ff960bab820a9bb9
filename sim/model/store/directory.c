#include "model/store/directory.h"

#include "model/store/search.h"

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
    directory_unmark(directory, node);
}

static void close_holes(Directory *directory) {
    size_t kept = 0;
    for (DirectoryRow *row = directory->rows; kept < directory->node_count; row++) {
        if (!row->node) continue;
        row->node->row = kept;
        directory->rows[kept++] = *row;
    }
    directory->row_count = kept;
    max_tree_clear(&directory->marks);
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
        max_tree_set(&directory->marks, i, MAX_TREE_HIGHEST);
        row->ceiling = ceiling;
    }
}

void directory_clear(Directory *directory) {
    g_free(directory->rows);
    max_tree_clear(&directory->marks);
    *directory = (Directory){0};
}

typedef struct {
    const DirectoryRow *rows;
    StreamId id;
} RowSearch;

static inline bool row_is_before(const void *context, size_t row) {
    const RowSearch *search = context;
    return id_compare(search->rows[row].ceiling, search->id) < 0;
}

Node *directory_find(const Directory *directory, StreamId id) {
    DirectoryRow *rows = directory->rows;
    size_t last = directory->row_count - 1;
    size_t guess = search_guess_id(id, rows[0].ceiling, rows[last].ceiling, last);
    size_t at = search_from(guess, last, row_is_before, &(RowSearch){rows, id});
    /* Each hole that is passed is pointed further on, so that the next search passes fewer. */
    for (; !rows[at].node; at = rows[at].onward)
        if (!rows[rows[at].onward].node) rows[at].onward = rows[rows[at].onward].onward;
    return rows[at].node;
}

void directory_mark(Directory *directory, const Node *node) {
    g_assert(node->live > 0);
    max_tree_set(&directory->marks, node->row, node->live);
}

void directory_unmark(Directory *directory, const Node *node) {
    if (max_tree_get(&directory->marks, node->row) != MAX_TREE_HIGHEST)
        max_tree_set(&directory->marks, node->row, MAX_TREE_HIGHEST);
}

Node *directory_skip_marked(Directory *directory, const Node *node, uint64_t most) {
    for (size_t row = node->row;
         (row = max_tree_next(&directory->marks, row, most)) < directory->row_count;) {
        if (directory->rows[row].node) return directory->rows[row].node;
        max_tree_set(&directory->marks, row, 0); /* no later search stops at this hole */
    }
    return NULL;
}
