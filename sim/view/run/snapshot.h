/* The world as one step left it, copied for drawing. A snapshot is small however large the world
 * is: it holds the part that is near the action, and counts the rest. */
#pragma once

#include "model/group.h"
#include "view/run/history.h"
#include "world/replica.h"

enum {
    SNAPSHOT_KEYS = 8,
    SNAPSHOT_GROUPS = 6,
    SNAPSHOT_READERS = 4,
    SNAPSHOT_CELLS = 28,
    SNAPSHOT_ROWS = 14, /* of a group's pending list, besides those of the first cells picked */
    SNAPSHOT_CARDS = 48,
    SNAPSHOT_ITEMS = 12, /* on a key that is not a stream */
    SNAPSHOT_HELD = 5,
    SNAPSHOT_BLAMED = 6,
    SNAPSHOT_LACKS = 8,
};

/* What a person has asked to keep in the picture. Names are their str_hash; 0 is none. */
typedef struct {
    uint64_t key, group;
    StreamId id; /* an entry of that key, or 0-0 */
} Selection;

/* The entries that a failed check is about. They are kept in the picture too. */
typedef struct {
    EntryRef entries[SNAPSHOT_BLAMED];
    size_t count;
} Blame;

bool blame_has(const Blame *blame, uint64_t key, StreamId id);
bool blame_has_key(const Blame *blame, uint64_t key);

typedef struct {
    const char *text; /* safe, and short */
    uint64_t hash;
} Name;

/* What an entry is to one group, or to one plain XREAD reader. */
typedef enum {
    ENTRY_UNREAD,
    ENTRY_READ, /* by a reader */
    ENTRY_PENDING,
    ENTRY_ORPHANED, /* pending, but its body is gone */
    ENTRY_ACKED,
    ENTRY_UNTRACKED, /* delivered with NOACK */
    ENTRY_DROPPED,
    ENTRY_SKIPPED,   /* behind the group's position, and never delivered */
    ENTRY_MISSED,    /* gone before the group got to it */
    ENTRY_LOST,      /* in a failover, unacknowledged */
    ENTRY_FORGOTTEN, /* not pending and not to come, but the history does not say why */
} EntryState;

typedef enum { BODY_PRESENT, BODY_DELETED, BODY_TRIMMED, BODY_LOST, BODY_GONE } Body;

/* An entry in its stream, or the gap that it left. */
typedef struct {
    StreamId id;
    Body body;
    const char *fields; /* see history_describe; empty if they are not known */
    int priority;       /* with room for n cells, show those under n */
    bool follows;       /* nothing lies between it and the cell before; or it is the very first */
    uint64_t rank;      /* how many live entries come before it */
    uint64_t node;      /* the same for the cells of one storage node; 0 if its node is gone */
    uint32_t node_live;
    EntryState states[SNAPSHOT_GROUPS];
    const char *owners[SNAPSHOT_GROUPS];
    EntryState reader_states[SNAPSHOT_READERS];
    int times_read[SNAPSHOT_READERS];
    bool replica_lacks; /* its adding, or its removal */
    bool replica_lacks_state[SNAPSHOT_GROUPS];
} EntryCell;

typedef struct {
    Name name;
    StreamId position;
    size_t pending;
    int64_t lag; /* or UNKNOWN */
} GroupView;

typedef struct {
    Name name;
    StreamId position;
} ReaderView;

/* An element of a key that is not a stream, with its score, field or key as a note. */
typedef struct {
    const char *text, *note;
    int64_t expires_ms; /* a string key's, on the wall clock; 0 for never */
} Chip;

typedef enum {
    KEY_VIEW_STREAM,
    KEY_VIEW_LIST,
    KEY_VIEW_ZSET,
    KEY_VIEW_CHANNEL,
    KEY_VIEW_HASH,
    KEY_VIEW_SET,
    KEY_VIEW_STRINGS
} KeyViewKind;

/* What is shown of a key, of a channel, or of all the strings together. */
typedef struct {
    KeyViewKind kind;
    Name name;
    int priority; /* with room for n keys, show those under n */
    uint64_t length;
    int64_t expires_ms; /* on the wall clock; 0 for never */
    GArray *chips;      /* of Chip; a stream has the rest instead */

    GArray *cells; /* of EntryCell, by ID */
    bool complete; /* nothing comes after the last cell */
    GroupView groups[SNAPSHOT_GROUPS];
    int group_count, all_groups, main_group;
    ReaderView readers[SNAPSHOT_READERS];
    int reader_count;
} KeyView;

/* An entry, wherever it is drawn away from its stream. */
typedef struct {
    uint64_t key;
    StreamId id;
    const char *fields;
    bool gone;
} EntryView;

/* A row of a pending list. */
typedef struct {
    EntryView entry;
    Name stream, group;
    const char *owner; /* NULL once released */
    int64_t delivered_ms, deliveries;
    int priority;
} Row;

/* A consumer, or an actor that is not one. */
typedef struct {
    Name name;

    const char *actor; /* who runs under that name, or NULL */
    Activity activity;
    bool is_consumer;
    bool is_stopping; /* it has been asked to shut down, and is still running */
    size_t pending;
    EntryView held[SNAPSHOT_HELD];
} Card;

/* Something that a failover would do to an entry. */
typedef struct {
    ChangeKind kind;
    EntryView entry;
} Lack;

typedef struct {
    bool exists;
    ReplicaStatus status;
    Lack lacks[SNAPSHOT_LACKS]; /* the first of them */
    size_t lack_count;
} ReplicaView;

typedef struct {
    size_t step;
    int64_t now_ms, wall_ms;
    GArray *keys;  /* of KeyView, streams first, by name */
    GArray *rows;  /* of Row */
    GArray *cards; /* of Card, by name */
    size_t more_keys, pending, more_cards;
    char *outcome; /* a lab's so far; the recording fills it in */
    Blame blame;
    ReplicaView replica;
    GStringChunk *strings;
    size_t bytes; /* roughly the memory that it takes */
} Snapshot;

/* What a snapshot is taken from. The history must reach at least to the world's step.
 */
typedef struct {
    World *world; /* NULL before anything has happened */
    History *history;
    Selection selection;
    Blame blame;
    size_t step;
} SnapshotSource;

/* Moments are shared: g_rc_box_acquire takes another reference. */
Snapshot *snapshot_take(const SnapshotSource *source);
void snapshot_release(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_release)

/* NULL if the snapshot does not have it. */
const KeyView *snapshot_key_view(const Snapshot *snapshot, uint64_t key);
const EntryCell *snapshot_cell(const Snapshot *snapshot, uint64_t key, StreamId id);

/* How many steps back "lately" reaches, in choosing what to show. */
#define SNAPSHOT_RECENT_STEPS 48
