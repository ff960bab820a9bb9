/* The memory of one Lua state.
 *
 * It is a region (base/os.h). Lua hashes an object by its place within that, so a table keyed by
 * tables iterates alike in every arena and every process. And it can be put back as it once was,
 * which is how an actor restarts with no clean-up code run and nothing remembered. */
#pragma once

#include "base/str.h"

typedef struct Arena Arena;

/* What an arena reports about its use. Its owner resets the counts. */
typedef struct {
    size_t allocated_bytes;
    bool exhausted;
    void (*alarm)(void *context); /* when it is exhausted, and at each large block; may be NULL */
    void *context;
} Usage;

/* It can grow to `bytes`. NULL if the machine has no room even to begin. */
Arena *arena_new(size_t bytes);
void arena_free(Arena *arena);

Usage *arena_usage(Arena *arena);

/* A lua_Alloc: allocates, moves or frees. NULL when the arena is full. */
void *arena_resize(void *arena, void *block, size_t old_bytes, size_t new_bytes);

/* Remembers the present contents, but for `unused`, a stretch whose bytes do not matter. */
void arena_save(Arena *arena, Str unused);
void arena_restore(Arena *arena);
/* How many bytes more than at arena_save it has come to need. */
size_t arena_growth(const Arena *arena);
/* Gives the system back most of that. Only arena_restore and arena_free may follow. */
void arena_shrink(Arena *arena);
