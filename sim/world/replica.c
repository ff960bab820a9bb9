#include "world/replica.h"

#include "model/rollback.h"
#include "world/disk.h"

/* Something on its way to the replica: a logged command, or a full copy of the data. */
typedef struct {
    int64_t due_ms;   /* when it arrives, unless the link is held back */
    uint64_t offset;  /* the primary's, just after it */
    uint64_t changes; /* how many commands had changed data on the primary before it */
    Keyspace *copy;
    int64_t at_ms;
    size_t count;
    Str words[]; /* and then their bytes */
} Shipment;

struct Replica {
    World *world;
    ReplicaLink link;   /* what the primary knows of it */
    Server *server;     /* loaded but not resumed, so nobody hears its changes and no key expires */
    Keyspace *snapshot; /* on its disk: the last full copy that it got */
    GQueue on_the_way;  /* of Shipment, oldest first */
    int64_t lag_ms;
    int64_t held_from_ms, held_until_ms;
    int64_t sync_due_ms; /* of its append-only file */
    int64_t alarm_ms;    /* of the one timer that counts, or NEVER */
};

static void shipment_free(void *data) {
    Shipment *shipment = data;
    g_clear_pointer(&shipment->copy, keyspace_free);
    g_free(shipment);
}

static int64_t next_arrival_ms(const Replica *replica) {
    const GList *first = replica->on_the_way.head;
    return first ? MAX(((const Shipment *)first->data)->due_ms, replica->held_until_ms) : NEVER;
}

/* Arriving. */

/* It has the same settings as the primary. */
static const Config *config_of(const Replica *replica) {
    return server_config(replica->world->server);
}

static void load(Replica *replica, Keyspace *copy, uint64_t offset) {
    g_clear_pointer(&replica->snapshot, keyspace_free);
    replica->snapshot = copy;
    server_load(replica->server, copy, config_of(replica));
    replica->link.is_online = true;
    replica->link.applied = replica->link.synced = offset;
}

static void apply(Replica *replica, Shipment *shipment) {
    if (shipment->copy) {
        load(replica, g_steal_pointer(&shipment->copy), shipment->offset);
        return;
    }
    server_replay(replica->server, shipment->words, shipment->count,
                  shipment->at_ms == AT_REPLAY ? world_wall_ms(replica->world) : shipment->at_ms);
    replica->link.applied = shipment->offset;
}

static void sync_if_due(Replica *replica) {
    const Config *config = server_config(replica->server);
    /* A file that has just been turned on is written whole, and synced. */
    if (replica->sync_due_ms <= replica->world->now_ms || !replica->link.has_aof) {
        replica->link.synced = replica->link.applied;
        replica->sync_due_ms = NEVER;
    }
    replica->link.has_aof = config->append_only;
}

static void plan_sync(Replica *replica) {
    const Config *config = server_config(replica->server);
    if (config->append_only && config->fsync != FSYNC_NO)
        replica->sync_due_ms =
            MIN(replica->sync_due_ms, disk_next_sync_ms(config->fsync, replica->world->now_ms));
}

static void set_alarm(Replica *replica);

/* All that was sent at one moment arrives at one moment, so never half of a transaction. */
void replica_catch_up(Replica *replica) {
    while (next_arrival_ms(replica) <= replica->world->now_ms) {
        Shipment *shipment = g_queue_pop_head(&replica->on_the_way);
        apply(replica, shipment);
        shipment_free(shipment);
        plan_sync(replica);
        sync_if_due(replica);
    }
    if (replica->held_until_ms <= replica->world->now_ms) sync_if_due(replica);
    server_confirm(replica->world->server);
    set_alarm(replica);
}

static void ring(void *subject, uint64_t at_ms) {
    Replica *replica = subject;
    if (replica->alarm_ms != (int64_t)at_ms) return;
    replica->alarm_ms = NEVER;
    replica_catch_up(replica);
}

static void set_alarm(Replica *replica) {
    int64_t sync_heard_ms = MAX(replica->sync_due_ms, replica->held_until_ms);
    int64_t at_ms = MIN(next_arrival_ms(replica), sync_heard_ms);
    if (at_ms >= replica->alarm_ms) return;
    replica->alarm_ms = at_ms;
    timers_add(
        &replica->world->timers,
        (Timer){.at_ms = at_ms, .fire = ring, .subject = replica, .ticket = (uint64_t)at_ms});
}

/* Leaving. */

/* Only a CONFIG SET moves no offset. Redis does not send it, so it must delay nothing: it takes
 * effect as soon as the writes before it have arrived. */
static bool is_setting(const Replica *replica) {
    const Shipment *last = replica->on_the_way.tail ? replica->on_the_way.tail->data : NULL;
    return server_offset(replica->world->server) == (last ? last->offset : replica->link.applied);
}

static void ship(Replica *replica, Keyspace *copy, const Str *words, size_t count, int64_t at_ms) {
    World *world = replica->world;
    int64_t lag_ms = !copy && is_setting(replica) ? 0 : replica->lag_ms;
    Shipment *shipment = g_malloc(sizeof *shipment + words_size(words, count));
    *shipment = (Shipment){.due_ms = world->now_ms + lag_ms,
                           .offset = server_offset(world->server),
                           .changes = server_changes(world->server),
                           .copy = copy,
                           .at_ms = at_ms,
                           .count = count};
    words_place(shipment->words, words, count);
    g_queue_push_tail(&replica->on_the_way, shipment);
    replica_catch_up(replica); /* with no lag, it is there already */
}

static void send_command(void *replica, const Str *words, size_t count, int64_t at_ms) {
    ship(replica, NULL, words, count, at_ms);
}

static int64_t silent_ms(void *context) {
    const Replica *replica = context;
    int64_t now_ms = replica->world->now_ms;
    return now_ms < replica->held_until_ms ? now_ms - replica->held_from_ms : 0;
}

/* Makes it the replica of the world's server, and forgets what another had sent. */
static void follow(Replica *replica) {
    g_queue_clear_full(&replica->on_the_way, shipment_free);
    replica->link.is_online = false;
    server_attach_replica(replica->world->server, &replica->link);
}

static void copy_at_once(Replica *replica) {
    Server *primary = replica->world->server;
    follow(replica);
    load(replica, keyspace_copy(server_keyspace(primary)), server_offset(primary));
    replica->held_until_ms = 0;
    sync_if_due(replica);
    server_confirm(primary);
}

Replica *replica_new(World *world, Server *empty) {
    Replica *replica = g_new(Replica, 1);
    *replica = (Replica){.world = world,
                         .link = {send_command, silent_ms, replica},
                         .server = empty,
                         .sync_due_ms = NEVER,
                         .alarm_ms = NEVER};
    copy_at_once(replica);
    return replica;
}

void replica_set_lag(Replica *replica, int64_t lag_ms) {
    replica->lag_ms = lag_ms;
}

void replica_free(Replica *replica) {
    if (!replica) return;
    g_queue_clear_full(&replica->on_the_way, shipment_free);
    server_free(replica->server);
    keyspace_free(replica->snapshot);
    g_free(replica);
}

void replica_hold(Replica *replica, int64_t ms) {
    int64_t now_ms = replica->world->now_ms;
    replica_catch_up(replica);
    if (replica->held_until_ms <= now_ms) replica->held_from_ms = now_ms;
    replica->held_until_ms = MAX(replica->held_until_ms, now_ms + ms);
}

void replica_start_over(Replica *replica) {
    follow(replica);
    ship(replica, keyspace_copy(server_keyspace(replica->world->server)), NULL, 0, AT_REPLAY);
}

void replica_promote(Replica *replica, const Config *config, Server *empty) {
    World *world = replica->world;
    world->server = replica->server;
    replica->server = empty;
    server_resume(world->server, config);
    server_set_offset(world->server, replica->link.applied);
    disk_replace(world->disk, g_steal_pointer(&replica->snapshot));
    /* A replica waits for its primary to say that a key has expired. Now it decides for itself. */
    server_set_time(world->server, world_wall_ms(world));
    copy_at_once(replica);
}

ReplicaStatus replica_status(const Replica *replica) {
    const World *world = replica->world;
    const Shipment *first = replica->on_the_way.head ? replica->on_the_way.head->data : NULL;
    return (ReplicaStatus){.lag_ms = replica->lag_ms,
                           .held_ms = MAX(replica->held_until_ms - world->now_ms, 0),
                           .writes = first ? server_changes(world->server) - first->changes : 0,
                           .awaits_copy = !replica->link.is_online};
}

void replica_report_lack(const Replica *replica, ChangeListener listener) {
    if (!replica->on_the_way.head) return;
    rollback_report(server_keyspace(replica->world->server), server_keyspace(replica->server),
                    world_wall_ms(replica->world), listener);
}
