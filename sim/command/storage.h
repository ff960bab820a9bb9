/* Where a server puts what should outlast it. The server does no I/O: the world lends it a disk. */
#pragma once

#include "command/config.h"
#include "command/server.h"

typedef struct {
    void (*save)(void *disk);       /* SAVE and its kin */
    void (*configured)(void *disk); /* CONFIG SET has changed something */
    /* A command for the append-only file; called only while `appendonly` is on. */
    void (*append)(void *disk, const Str *words, size_t count);
    void *disk;
} Storage;
