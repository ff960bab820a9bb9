/* Where a server puts what should outlast it. The server does no I/O: the world lends it a disk,
 * and perhaps a replica. */
#pragma once

#include "base/str.h"

/* For a logged command that takes its time from whoever replays it: a restart, or the replica. */
#define AT_REPLAY (-1)

typedef struct {
    void (*save)(void *disk);       /* SAVE and its kin */
    void (*configured)(void *disk); /* CONFIG SET has changed something */
    void (*changed)(void *disk);    /* a command wrote; called only while there are save points */
    /* A command for the append-only file; called only while `appendonly` is on. */
    void (*append)(void *disk, const Str *words, size_t count, int64_t at_ms);
    /* The offset up to which that file is known to be synced. Once asked, the disk calls
     * server_confirm when it next syncs. */
    uint64_t (*synced)(void *disk);
    void *disk;
} Storage;

/* What a primary knows of its replica. An offset counts the bytes that the primary has logged. */
typedef struct {
    void (*send)(void *context, const Str *words, size_t count, int64_t at_ms);
    int64_t (*silent_ms)(void *context); /* how long nothing has been heard from it */
    void *context;
    bool is_online;   /* it has a copy of the data, and follows the log */
    bool has_aof;     /* it has a synced append-only file */
    uint64_t applied; /* the offset that it has reached */
    uint64_t synced;  /* and the one that its file has */
} ReplicaLink;
