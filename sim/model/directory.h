/* Finds the storage node that holds an ID. It is an array in the nodes' order. Removing a node
 * leaves a hole, and the holes are closed once they outnumber the nodes. */
#pragma once

#include "base/peaks.h"
#include "model/node.h"

typedef struct DirectoryRow DirectoryRow;

typedef struct {
    DirectoryRow *rows;
    size_t row_count, capacity;
    size_t node_count;
    Peaks spared; /* by row: how many entries a spared node has, and 0 for a hole that was passed */
} Directory;

/* The node comes after all the others, whose ceilings rise no more. */
void directory_add(Directory *directory, Node *node);
void directory_remove(Directory *directory, const Node *node);
/* Does what node_lower_ceiling does, to every node that is above the ceiling. */
void directory_lower_ceiling(Directory *directory, StreamId ceiling);
void directory_clear(Directory *directory);

/* The first node whose ceiling is at least the ID, or else the last. There must be a node. */
Node *directory_find(const Directory *directory, StreamId id);

/* A node is spared while it is known that groups need all its entries. An ACKED trim can then pass
 * any number of such nodes at once. Forgetting is always safe. */
void directory_spare(Directory *directory, const Node *node);
void directory_unspare(Directory *directory, const Node *node);
bool directory_is_spared(const Directory *directory, const Node *node);
/* The first node from this one on that is not spared, or had more than `most` entries when it was.
 * NULL if there is none. */
Node *directory_pass_spared(Directory *directory, const Node *node, uint64_t most);
