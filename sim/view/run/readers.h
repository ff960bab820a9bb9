/* Where each plain XREAD reader stands in each stream. Redis keeps no such thing: it is the ID that
 * the reader's last XREAD asked to read after, or else the last one that it was given. */
#pragma once

#include "world/world.h"

typedef struct Readers Readers;

typedef struct {
    const char *actor;
    StreamId position;
    size_t step; /* at which it came to stand there */
} ReaderPosition;

Readers *readers_new(void);
void readers_free(Readers *readers);

/* Looks at the step that the world has just taken, which is to be known by `number`. */
void readers_add(Readers *readers, World *world, const Step *step, size_t number);
/* Roughly the memory that it takes. */
size_t readers_bytes(const Readers *readers);

/* Fills in the readers of the key with that str_hash as of that step, by name, and returns how many
 * there are. Of more than `most`, it takes those that moved last. */
int readers_at(const Readers *readers, uint64_t key, size_t step, ReaderPosition *found, int most);
