/* What is kept about blocked clients. Only command/waiters.c and this folder look here. */
#pragma once

#include "base/heap.h"
#include "command/state.h"
#include "command/wait.h"

/* The waiters on one key. */
typedef struct {
    HeapIndex alarm_index;
    Str key;
    GTree *batches;     /* by `first_place` */
    size_t needing_key; /* how many of them have `needs_key` */
    int64_t alarm_ms;   /* when the key is signalled with no change to it, or NEVER */
    int64_t period_ms;  /* between its alarms if they repeat in vain; otherwise 0 */
    GList ready_link;   /* has data while the key is in the ready queue */
} Line;

/* Waiters with the same command, keys and request. It stands in the line of each of its keys. */
typedef struct {
    Str signature;        /* those three, as one text */
    GQueue members;       /* in order of place */
    uint64_t first_place; /* its first member's */
    uint64_t shift;       /* how far it has been sent back in all */
    ValueType type;
    bool needs_key;

    /* See waiting/skipped.h. */
    void (*try_in_vain)(Call *call);
    int64_t skipped_ms;      /* when its members' tries were last skipped */
    uint64_t skipped_serial; /* those who blocked later had no try to skip */
    GList skipped_link;      /* has data while those tries are still to be made up */
    uint64_t
        consumers_version; /* at which all its members were last known to have their consumers */

    size_t line_count;
    Line *lines[];
} Batch;

struct Waiter {
    HeapIndex timeout_index;
    Client *client;
    const Command *command;
    const Str *words; /* they follow the waiter, in its block */
    size_t count;
    void (*give_up)(Client *client); /* or NULL */
    Batch *batch;                    /* NULL if it waits for no key */
    GList link;
    uint64_t serial; /* rises with each client that blocks */
    uint64_t offset; /* its place in line, less its batch's `shift` */
    int64_t due_ms;  /* when it times out, or NEVER */
    bool blocked_again;
};

struct Waiters {
    Heap timeouts; /* of Waiter */
    GQueue ready;  /* of Line: signalled, and yet to be tried */
    uint64_t serials;
    GQueue keyless;      /* of Waiter, in the order they blocked */
    GList *next_keyless; /* the first of those that is yet to be tried, or NULL */

    /* waiting/line.c */
    GHashTable *lines, *batches; /* by key; by signature */
    GString *signature;          /* room to write one */
    uint64_t last_place;
    Line *line;           /* the one that is being tried, or NULL */
    uint64_t tried_place; /* how far that has got */
    bool reorders;        /* some who were tried share another line with others */

    /* waiting/alarms.c */
    Heap alarms, repeating_alarms; /* of Line: with no `period_ms`, and with one */
    bool may_repeat;               /* this line's tries have done nothing but set its alarm again */

    /* waiting/skipped.c */
    GQueue skipped;             /* of Batch */
    uint64_t consumers_version; /* rises whenever consumers may go */
};
