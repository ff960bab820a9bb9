/* The server's disk: its settings, its last snapshot (RDB) and its append-only file (AOF). A kill
 * loses only what was never written. A power cut also loses what was written but not yet synced. */
#pragma once

#include "world/state.h"

/* Lends the world's server an empty disk. */
Disk *disk_new(World *world);
void disk_free(Disk *disk);

/* Fills the world's server, which must be new, with what has survived. */
void disk_restore(Disk *disk, bool power_cut);
/* The world's server is a promoted replica, whose own disk has this snapshot. Takes that over. */
void disk_replace(Disk *disk, Keyspace *snapshot);

/* When a write to an append-only file will be synced. */
int64_t disk_next_sync_ms(FsyncPolicy policy, int64_t now_ms);
