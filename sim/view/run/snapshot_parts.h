/* What the files that take a snapshot share. Nobody else needs it. */
#pragma once

#include "view/run/snapshot.h"

Name snapshot_name(Snapshot *snapshot, Str name);
EntryView entry_view_of(const SnapshotSource *source, const Stream *stream, StreamId id);
/* Fills in the key, adds the pending rows, and lists the shown groups in `groups`. */
void snapshot_add_stream(Snapshot *snapshot, const SnapshotSource *source, KeyView *key_view,
                         const Stream *stream, GPtrArray *groups);
void snapshot_add_cards(Snapshot *snapshot, const SnapshotSource *source, const GPtrArray *groups);
/* After the streams, whose cells it marks. */
void snapshot_add_replica(Snapshot *snapshot, const SnapshotSource *source);
