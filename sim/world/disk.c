#include "world/disk.h"

#include "base/limits.h"
#include "command/storage.h"
#include "model/keyspace.h"

/* How often the server looks at its save points. */
#define TICK_MS 100
/* With `appendfsync no` the system syncs when it likes; Linux, about this often. */
#define SYSTEM_SYNC_MS 30000
/* Past this size, and that of its base, the append-only file is rewritten. */
#define REWRITE_BYTES (64 * MIB)

struct Disk {
    World *world;
    Config config; /* as if every CONFIG SET went into redis.conf */

    Keyspace *snapshot; /* NULL until the first save */
    int64_t saved_ms, save_due_ms;

    /* The append-only file is a snapshot, its base, and then every write since. */
    Keyspace *base;
    Config base_config;
    GString *log; /* NULL while `appendonly` is off */
    size_t synced_bytes, rewrite_bytes;
    int64_t sync_due_ms;
    uint64_t written_offset;   /* the server's offset at the end of the file */
    uint64_t confirmed_offset; /* and at the last sync that the server knows of */
    int64_t awaited_ms;        /* the sync for which a timer is set */
};

/* The first multiple of the period that is later than now. */
static int64_t next_beat_ms(int64_t now_ms, int64_t period_ms) {
    return (now_ms / period_ms + 1) * period_ms;
}

static void set_timer(Disk *disk, int64_t at_ms, void (*fire)(void *, uint64_t)) {
    timers_add(&disk->world->timers, (Timer){.at_ms = at_ms, .fire = fire, .subject = disk});
}

/* Snapshots. */

static void save(void *context) {
    Disk *disk = context;
    g_clear_pointer(&disk->snapshot, keyspace_free);
    disk->snapshot = keyspace_copy(server_keyspace(disk->world->server));
    disk->saved_ms = disk->world->now_ms;
    server_note_snapshot(disk->world->server);
    disk->save_due_ms = NEVER;
}

static void save_if_due(void *context, G_GNUC_UNUSED uint64_t ticket) {
    Disk *disk = context;
    if (disk->save_due_ms <= disk->world->now_ms) save(disk);
}

/* A save point is reached once more than its seconds have passed, counted in whole seconds. */
static void plan_save(void *context) {
    Disk *disk = context;
    uint64_t changes = server_unsaved_changes(disk->world->server);
    for (size_t i = 0; changes > 0 && i < disk->config.save_point_count; i++) {
        const SavePoint *point = &disk->config.save_points[i];
        if (changes < (uint64_t)point->changes || point->seconds > LIMIT_CLOCK_MS / 1000) continue;
        int64_t due_ms = (disk->saved_ms / 1000 + point->seconds + 1) * 1000;
        due_ms = MAX(due_ms, next_beat_ms(disk->world->now_ms, TICK_MS));
        if (due_ms >= disk->save_due_ms) continue;
        disk->save_due_ms = due_ms;
        set_timer(disk, due_ms, save_if_due);
    }
}

/* The append-only file. */

static void close_log(Disk *disk) {
    g_clear_pointer(&disk->base, keyspace_free);
    if (disk->log) g_string_free(g_steal_pointer(&disk->log), TRUE);
}

static void rewrite_log(Disk *disk) {
    close_log(disk);
    disk->base = keyspace_copy(server_keyspace(disk->world->server));
    disk->base_config = disk->config;
    disk->log = g_string_new(NULL);
    disk->synced_bytes = 0;
    disk->confirmed_offset = disk->written_offset = server_offset(disk->world->server);
    server_confirm(disk->world->server);
    disk->sync_due_ms = NEVER;
    size_t base_bytes = keyspace_bytes(disk->base);
    disk->rewrite_bytes = MAX(REWRITE_BYTES, base_bytes);
}

static void rewrite_if_long(void *context, G_GNUC_UNUSED uint64_t ticket) {
    Disk *disk = context;
    if (disk->log && disk->log->len >= disk->rewrite_bytes) rewrite_log(disk);
}

/* Nobody can tell whether a sync has happened until the power goes or WAITAOF asks, so it needs no
 * timer. The server never hears of one that the system made by itself. */
static void sync_if_due(Disk *disk) {
    if (disk->sync_due_ms > disk->world->now_ms) return;
    disk->synced_bytes = disk->log->len;
    if (disk->config.fsync != FSYNC_NO) disk->confirmed_offset = disk->written_offset;
    disk->sync_due_ms = NEVER;
}

int64_t disk_next_sync_ms(FsyncPolicy policy, int64_t now_ms) {
    if (policy == FSYNC_ALWAYS) return now_ms;
    return next_beat_ms(now_ms, policy == FSYNC_EVERYSEC ? 1000 : SYSTEM_SYNC_MS);
}

static void plan_sync(Disk *disk) {
    int64_t due_ms = disk_next_sync_ms(disk->config.fsync, disk->world->now_ms);
    disk->sync_due_ms = MIN(disk->sync_due_ms, due_ms);
}

static void confirm(void *context, G_GNUC_UNUSED uint64_t ticket) {
    server_confirm(((Disk *)context)->world->server);
}

static uint64_t synced(void *context) {
    Disk *disk = context;
    sync_if_due(disk);
    /* What is in the offset and not in the file, such as a PUBLISH, needs no sync. */
    if (disk->confirmed_offset == disk->written_offset) return server_offset(disk->world->server);
    if (disk->sync_due_ms != NEVER && disk->sync_due_ms != disk->awaited_ms)
        set_timer(disk, disk->awaited_ms = disk->sync_due_ms, confirm);
    return disk->confirmed_offset;
}

static void append(void *context, const Str *words, size_t count, int64_t at_ms) {
    Disk *disk = context;
    if (!disk->log) return; /* a rewrite is under way, and will hold this */
    sync_if_due(disk);
    bool was_short = disk->log->len < disk->rewrite_bytes;
    disk->written_offset = server_offset(disk->world->server);
    reply_int(disk->log, at_ms);
    reply_array(disk->log, count);
    for (size_t i = 0; i < count; i++) reply_bulk(disk->log, words[i]);
    plan_sync(disk);
    if (was_short && disk->log->len >= disk->rewrite_bytes)
        set_timer(disk, disk->world->now_ms, rewrite_if_long);
}

static void replay_log(const Disk *disk) {
    g_auto(Words) words = {0};
    for (Str rest = str_of_buffer(disk->log); rest.length; words.count = 0) {
        int64_t at_ms = reply_next(&rest).integer;
        for (size_t left = reply_next(&rest).count; left > 0; left--)
            words_add(&words, reply_next(&rest).text);
        server_replay(disk->world->server, words.items, words.count,
                      at_ms == AT_REPLAY ? world_wall_ms(disk->world) : at_ms);
    }
}

static void configured(void *context) {
    Disk *disk = context;
    disk->config = *server_config(disk->world->server);
    disk->save_due_ms = NEVER;
    plan_save(disk);
    if (!disk->config.append_only)
        close_log(disk);
    else if (!disk->log)
        rewrite_log(disk);
    else
        plan_sync(disk);
}

static void attach(Disk *disk) {
    server_attach(disk->world->server,
                  (Storage){save, configured, plan_save, append, synced, disk});
    disk->saved_ms = disk->world->now_ms;
    disk->save_due_ms = NEVER;
}

Disk *disk_new(World *world) {
    Disk *disk = g_new(Disk, 1);
    *disk = (Disk){.world = world, .config = config_defaults};
    attach(disk);
    return disk;
}

void disk_free(Disk *disk) {
    g_clear_pointer(&disk->snapshot, keyspace_free);
    close_log(disk);
    g_free(disk);
}

void disk_restore(Disk *disk, bool power_cut) {
    Server *server = disk->world->server;
    bool loses_writes = false;
    if (disk->log) {
        /* With `appendonly` on, the snapshot is not even looked at. */
        sync_if_due(disk);
        loses_writes = power_cut && disk->synced_bytes < disk->log->len;
        if (loses_writes) disk->log->len = disk->synced_bytes;
        server_load(server, disk->base, &disk->base_config);
        replay_log(disk);
    } else {
        server_load(server, disk->snapshot, &disk->config);
    }
    server_resume(server, &disk->config);
    /* A CONFIG SET may be among what the log has lost, though the setting stands. */
    if (loses_writes) rewrite_log(disk);
    disk->confirmed_offset = disk->written_offset = 0;
    attach(disk);
    /* A key that is in its last millisecond does not come back. */
    server_set_time(server, world_wall_ms(disk->world) + 1);
    server_set_time(server, world_wall_ms(disk->world));
}

void disk_replace(Disk *disk, Keyspace *snapshot) {
    g_clear_pointer(&disk->snapshot, keyspace_free);
    disk->snapshot = snapshot;
    if (disk->log) rewrite_log(disk);
    attach(disk);
}
