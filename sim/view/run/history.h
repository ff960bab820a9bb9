/* What the picture needs of a run as a whole, gathered while it is first played: each entry's life,
 * each actor's lane on the timeline, and the numbers behind the plots. Names are known by their
 * str_hash. */
#pragma once

#include "model/stream.h"
#include "view/run/readers.h"
#include "view/run/step_log.h"
#include "world/world.h"

/* A number that changes from step to step. NULL is an empty series. */
typedef struct {
    size_t step;
    int64_t value;
} Sample;
typedef GArray Series;

/* How many samples were taken up to and including that step. */
size_t series_count(const Series *series, size_t step);
/* The value in force at that step; 0 before the first. */
int64_t series_at(const Series *series, size_t step);

typedef enum {
    ACTIVITY_ABSENT, /* nobody is running under that name */
    ACTIVITY_READY,
    ACTIVITY_WORKING,
    ACTIVITY_WAITING,
    ACTIVITY_PAUSED,
    ACTIVITY_CRASHED,
    ACTIVITY_FINISHED,
} Activity;

Activity activity_of(const Actor *actor);

typedef struct {
    const char *actor;
    Series *steps;    /* a sample for each of its steps: its Activity afterwards */
    Series *consumer; /* the name under which it reads, which need not be its own */
} Lane;

typedef struct {
    Str name;
    Series *messages; /* a sample for each PUBLISH: how many heard it */
} PubSubChannel;

/* Something that befell an entry: a change, or else an effect or a failure of its job. */
typedef struct {
    const Step *step;
    const Change *change; /* NULL unless it is a change */
    const char *fields;   /* when it is added: see history_describe */
    guint age;            /* how many events the entry has had since it was added */
} EntryEvent;

typedef struct {
    uint64_t key;
    StreamId id;
    GArray *events; /* of EntryEvent */
} EntryLife;

/* An entry is known by its stream's key and its ID: two streams can have the same ID. */
typedef struct {
    uint64_t key;
    StreamId id;
} EntryRef;

typedef enum {
    MEASURE_LENGTH,
    MEASURE_PENDING,
    MEASURE_LAG,
    MEASURE_MOST_PENDING, /* so far */
    MEASURE_ADDED,        /* entries, ever */
    MEASURE_INTACT,       /* the last step at which it had never lost an entry */
} Measure;

typedef struct {
    StepLog *steps;
    Readers *readers;
    GPtrArray *lanes; /* the first to appear, then by name */
    GPtrArray *channels;
    Series *faults;
    Series *range_steps; /* a sample for each XRANGE or XREVRANGE that found something */
    GArray *ranges;      /* of IdRange, one for each of those */
    Series *gaps;        /* a sample wherever changes to entries went unrecorded */
    GHashTable *lanes_by_actor, *measures;
    GTree *lives;
    GHashTable *jobs;         /* a value of the field "job" -> the entries that have it */
    GHashTable *descriptions; /* of entries, each text once */
    size_t bytes;
} History;

/* `is_late` means that the world has a past which this history will not know. */
History *history_new(bool is_late);
void history_free(History *history);
/* Adds the step that the world has just taken. */
void history_add(History *history, World *world, const Step *whole);
/* Roughly the memory that it takes, steps included. */
size_t history_bytes(const History *history);

/* NULL if it never took a step. */
const Lane *history_lane(const History *history, const char *actor);
/* A stream's measure has 0 for its group. An unknown lag is recorded as 0. */
const Series *history_measure(const History *history, Measure measure, uint64_t key,
                              uint64_t group);

/* The events of an entry up to that step, from when it was last added: a key that is deleted and
 * made anew can use an ID again. */
const EntryEvent *history_life(const History *history, uint64_t key, StreamId id, size_t step,
                               size_t *count);
/* Whether those events are all that has happened to the entry by that step. */
bool history_knows_all(const History *history, uint64_t key, StreamId id, size_t step);
/* The entries added up to that step whose field "job", a lab's business key, has this value. */
const EntryRef *history_entries_of(const History *history, Str job, size_t step, size_t *count);
/* Whether that step is an XRANGE or an XREVRANGE whose reply spans this ID. */
bool history_is_in_range(const History *history, uint64_t key, StreamId id, size_t step);
/* The nearest other ID with a life in that stream, above (+1) or below (-1). */
bool history_neighbour(const History *history, uint64_t key, StreamId *id, int direction);

/* An entry's first names and values, in turn, as short safe text with a \n after each. The text
 * lasts as long as the history. */
const char *history_describe(History *history, Entry entry);
