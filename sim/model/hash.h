/* A hash: named values. They are listed in the order they were first set, as in a small Redis hash;
 * a large one's order is random there. A set (model/set.h) is a hash whose values are empty. */
#pragma once

#include "base/str.h"

typedef struct Hash Hash;

Hash *hash_new(void);
Hash *hash_copy(const Hash *hash);
void hash_free(Hash *hash);

size_t hash_length(const Hash *hash);
/* Roughly the memory that it takes. */
size_t hash_bytes(const Hash *hash);
/* NULL if there is no such field. */
const Str *hash_get(const Hash *hash, Str name);
/* The name of the first field. There must be one. */
Str hash_first(const Hash *hash);
void hash_each(const Hash *hash, void (*visit)(void *context, Str name, Str value), void *context);

/* Whether the field is new. */
bool hash_set(Hash *hash, Str name, Str value);
/* Whether the field was there. */
bool hash_remove(Hash *hash, Str name);
/* Reorders the fields by their names. */
void hash_sort(Hash *hash, int (*compare)(Str a, Str b));
