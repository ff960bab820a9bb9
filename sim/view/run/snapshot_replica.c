/* The replica's part of a snapshot: how far behind it is, and on which of the shown entries. */
#include "view/run/snapshot_parts.h"

#include "model/keyspace.h"

/* The entries are found by comparing all the data, which a large world would do at every step. */
enum { MOST_COMPARED_KEYS = 2000, MOST_COMPARED_BYTES = 1 << 20 };

typedef struct {
    Snapshot *snapshot;
    const SnapshotSource *source;
} Marker;

static void mark_cell(Snapshot *snapshot, const Change *change) {
    const KeyView *key_view = snapshot_key_view(snapshot, str_hash(change->key));
    EntryCell *cell = (EntryCell *)snapshot_cell(snapshot, str_hash(change->key), change->id);
    if (!cell) return;
    cell->replica_lacks |= change->group.length == 0;
    for (int i = 0; i < key_view->group_count; i++)
        cell->replica_lacks_state[i] |= key_view->groups[i].name.hash == str_hash(change->group);
}

static void note_lack(void *context, const Change *change) {
    const Marker *marker = context;
    ReplicaView *replica = &marker->snapshot->replica;
    mark_cell(marker->snapshot, change);
    if (replica->lack_count++ >= SNAPSHOT_LACKS) return;
    EntryView entry = {str_hash(change->key), change->id, "", false};
    const Stream *stream = server_stream(marker->source->world->server, change->key);
    if (stream) entry = entry_view_of(marker->source, stream, change->id);
    replica->lacks[replica->lack_count - 1] = (Lack){change->kind, entry};
}

void snapshot_add_replica(Snapshot *snapshot, const SnapshotSource *source) {
    const Replica *replica = source->world->replica;
    if (!replica) return;
    snapshot->replica = (ReplicaView){.exists = true, .status = replica_status(replica)};
    const Keyspace *keyspace = server_keyspace(source->world->server);
    if (keyspace_length(keyspace) <= MOST_COMPARED_KEYS &&
        keyspace_bytes(keyspace) <= MOST_COMPARED_BYTES)
        replica_report_lack(replica, (ChangeListener){note_lack, &(Marker){snapshot, source}});
}
