/* The world as one step left it, copied for drawing. A moment is small however large the world is:
 * it holds the part that is near the action, and counts the rest. */
#pragma once

#include "model/group.h"
#include "view/history.h"

enum {
    MOMENT_KEYS = 8,
    MOMENT_GROUPS = 6,
    MOMENT_CELLS = 28,
    MOMENT_ROWS = 14, /* of a group's pending list, besides those whose cells are on the tape */
    MOMENT_CARDS = 48,
    MOMENT_ITEMS = 12, /* on a shelf that is not a stream */
    MOMENT_HELD = 5,
    MOMENT_BLAMED = 6,
};

/* What a person has asked to keep in the picture. Names are their str_hash; 0 is none. */
typedef struct {
    uint64_t key, group;
    StreamId id; /* an entry of that key, or 0-0 */
} Lens;

/* The entries that a failed check is about. They are kept in the picture too. */
typedef struct {
    EntryRef entries[MOMENT_BLAMED];
    size_t count;
} Blame;

bool blame_has(const Blame *blame, uint64_t key, StreamId id);
bool blame_has_key(const Blame *blame, uint64_t key);

typedef struct {
    const char *text; /* safe, and short */
    uint64_t hash;
} Name;

/* What an entry is to one group. */
typedef enum {
    MARK_UNREAD,
    MARK_PENDING,
    MARK_ORPHANED, /* pending, but its body is gone */
    MARK_ACKED,
    MARK_UNTRACKED, /* delivered with NOACK */
    MARK_DROPPED,
    MARK_SKIPPED,   /* behind the group's position, and never delivered */
    MARK_MISSED,    /* gone before the group got to it */
    MARK_FORGOTTEN, /* not pending and not to come, but the history does not say why */
} Mark;

typedef enum { BODY_PRESENT, BODY_DELETED, BODY_TRIMMED, BODY_GONE } Body;

typedef struct {
    StreamId id;
    Body body;
    const char *fields; /* see history_describe; empty if they are not known */
    int priority;       /* with room for n cells, show those under n */
    bool follows;       /* nothing lies between it and the cell before; or it is the very first */
    uint64_t rank;      /* how many live entries come before it */
    uint64_t node;      /* the same for the cells of one storage node; 0 if its node is gone */
    uint32_t node_live;
    Mark marks[MOMENT_GROUPS];
    const char *owners[MOMENT_GROUPS];
} Cell;

typedef struct {
    Name name;
    StreamId position;
    size_t pending;
    int64_t lag; /* or UNKNOWN */
} GroupView;

typedef struct {
    const char *text, *note;
} Chip;

typedef enum {
    SHELF_STREAM,
    SHELF_LIST,
    SHELF_ZSET,
    SHELF_CHANNEL,
    SHELF_HASH,
    SHELF_SET,
    SHELF_STRINGS
} ShelfKind;

/* A key, a channel, or all the strings together. */
typedef struct {
    ShelfKind kind;
    Name name;
    int priority; /* with room for n shelves, show those under n */
    uint64_t length;
    GArray *chips; /* of Chip; a stream has the rest instead */

    GArray *cells; /* of Cell, by ID */
    bool complete; /* nothing comes after the last cell */
    GroupView groups[MOMENT_GROUPS];
    int group_count, all_groups, main_group;
} Shelf;

/* An entry, wherever it is drawn away from its tape. */
typedef struct {
    uint64_t key;
    StreamId id;
    const char *fields;
    bool gone;
} Token;

typedef struct {
    Token entry;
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
    size_t pending;
    Token held[MOMENT_HELD];
} Card;

typedef struct {
    size_t step;
    int64_t now_ms, wall_ms;
    GArray *shelves; /* of Shelf, streams first, by name */
    GArray *rows;    /* of Row */
    GArray *cards;   /* of Card, by name */
    size_t more_shelves, pending, more_cards;
    char *outcome; /* a lab's so far; the film fills it in */
    Blame blame;
    GStringChunk *strings;
    size_t bytes; /* roughly the memory that it takes */
} Moment;

/* What a moment is taken from. The history must reach at least to the world's step.
 */
typedef struct {
    World *world; /* NULL before anything has happened */
    History *history;
    Lens lens;
    Blame blame;
    size_t step;
} Sitting;

/* Moments are shared: g_rc_box_acquire takes another reference. */
Moment *moment_take(const Sitting *sitting);
void moment_release(Moment *moment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Moment, moment_release)

/* NULL if the moment does not have it. */
const Shelf *moment_shelf(const Moment *moment, uint64_t key);
const Cell *moment_cell(const Moment *moment, uint64_t key, StreamId id);

/* Its parts, in tape.c and cast.c. */
Name moment_name(Moment *moment, Str name);
Token moment_token(const Sitting *sitting, const Stream *stream, StreamId id);
/* Fills in the shelf, adds the pending rows, and lists the shown groups in `groups`. */
void tape_take(Moment *moment, const Sitting *sitting, Shelf *shelf, const Stream *stream,
               GPtrArray *groups);
void cast_take(Moment *moment, const Sitting *sitting, const GPtrArray *groups);

/* How many steps back "lately" reaches, in choosing what to show. */
#define MOMENT_RECENT_STEPS 48
