/* Where a server puts what should outlast it. The server does no I/O: the world lends it a disk. */
#pragma once

#include "command/config.h"
#include "command/server.h"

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

void server_attach(Server *server, Storage storage);
const Config *server_config(const Server *server);
/* How many commands have changed data. */
uint64_t server_changes(const Server *server);

/* Starting from what was stored: load, replay each logged command, then resume. Nobody hears of the
 * changes in between, and no key expires. The snapshot may be NULL. */
void server_load(Server *server, const Keyspace *snapshot, const Config *config);
void server_replay(Server *server, const Str *words, size_t count, int64_t at_ms);
void server_resume(Server *server, const Config *config);
