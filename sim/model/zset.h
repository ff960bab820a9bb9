/* A sorted set: members in order of score, and of name where scores tie. With a due time for a
 * score it is a queue of delayed jobs, which a stream cannot be. */
#pragma once

#include "base/str.h"
#include "model/score.h"

typedef struct Zset Zset;

typedef struct {
    double score; /* never NaN */
    Str name;
} ZsetMember;

Zset *zset_new(void);
Zset *zset_copy(const Zset *zset);
void zset_free(Zset *zset);

size_t zset_length(const Zset *zset);
/* Roughly the memory that it takes. */
size_t zset_bytes(const Zset *zset);
/* The lowest member has rank 0. */
const ZsetMember *zset_at(const Zset *zset, size_t rank);
/* NULL if there is no such member. */
const ZsetMember *zset_find(const Zset *zset, Str name);

/* Adds the member, or moves it to its new score. */
void zset_put(Zset *zset, Str name, double score);
/* Whether the member was there. */
bool zset_remove(Zset *zset, Str name);
