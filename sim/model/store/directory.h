/* Finds the storage node that holds an ID. It is an array in the nodes' order. Removing a node
 * leaves a hole, and the holes are closed once they outnumber the nodes. */
#pragma once

#include "model/store/max_tree.h"
#include "model/store/node.h"

typedef struct DirectoryRow DirectoryRow;

typedef struct {
    DirectoryRow *rows;
    size_t row_count, capacity;
    size_t node_count;
    /* For each row: the size of its node if that is marked, and otherwise MAX_TREE_HIGHEST. */
    MaxTree marks;
} Directory;

/* The node comes after all the others, whose ceilings rise no more. */
void directory_add(Directory *directory, Node *node);
void directory_remove(Directory *directory, const Node *node);
/* Does what node_lower_ceiling does, to every node that is above the ceiling. */
void directory_lower_ceiling(Directory *directory, StreamId ceiling);
void directory_clear(Directory *directory);

/* The first node whose ceiling is at least the ID, or else the last. There must be a node. */
Node *directory_find(const Directory *directory, StreamId id);

/* A search can skip any number of marked nodes at once. store/references.c marks those whose
 * entries are all pending. Taking a mark away is always safe. */
void directory_mark(Directory *directory, const Node *node);
void directory_unmark(Directory *directory, const Node *node);
/* The first node from this one on that is not marked, or had more than `most` entries when it was.
 * NULL if there is none. */
Node *directory_skip_marked(Directory *directory, const Node *node, uint64_t most);
