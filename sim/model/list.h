/* A list: the plainest queue. Popping an element removes it, and nothing remembers who took it. */
#pragma once

#include "base/str.h"

typedef struct List List;
typedef enum { LIST_LEFT, LIST_RIGHT } ListEnd;

List *list_new(void);
List *list_copy(const List *list);
void list_free(List *list);

size_t list_length(const List *list);
/* Roughly the memory that it takes. */
size_t list_bytes(const List *list);
/* The leftmost element has index 0. */
Str list_at(const List *list, size_t index);

void list_push(List *list, ListEnd end, Str element);
/* The list must not be empty. Release the element with g_free. */
Str *list_pop(List *list, ListEnd end);
/* Removes at most `most` elements equal to this one, nearest to `from` first; says how many. */
size_t list_remove(List *list, Str element, ListEnd from, size_t most);
