/* Finds the storage node that holds an ID. It is an array in the nodes' order. Removing a node
 * leaves a hole, and the holes are closed once they outnumber the nodes. */
#pragma once

#include "model/node.h"

typedef struct DirectoryRow DirectoryRow;

typedef struct {
    DirectoryRow *rows;
    size_t row_count, capacity;
    size_t node_count;
} Directory;

/* The node comes after all the others, whose ceilings rise no more. */
void directory_add(Directory *directory, Node *node);
void directory_remove(Directory *directory, const Node *node);
/* Does what node_lower_ceiling does, to every node that is above the ceiling. */
void directory_lower_ceiling(Directory *directory, StreamId ceiling);
void directory_clear(Directory *directory);

/* The first node whose ceiling is at least the ID, or else the last. There must be a node. */
Node *directory_find(const Directory *directory, StreamId id);
