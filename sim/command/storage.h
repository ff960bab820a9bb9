/* Where a server puts what should outlast it. The server does no I/O: the world lends it a disk. */
#pragma once

#include "base/str.h"

/* For a logged command that is to be replayed at the time of the restart. */
#define AT_RESTART (-1)

typedef struct {
    void (*save)(void *disk);       /* SAVE and its kin */
    void (*configured)(void *disk); /* CONFIG SET has changed something */
    void (*changed)(void *disk);    /* a command wrote; called only while there are save points */
    /* A command for the append-only file; called only while `appendonly` is on. */
    void (*append)(void *disk, const Str *words, size_t count, int64_t at_ms);
    void *disk;
} Storage;
