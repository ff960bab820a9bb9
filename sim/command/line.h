/* Who waits on which key, and in what order. This is the inside of command/waiters.h. */
#pragma once

#include "base/heap.h"
#include "command/waiters.h"

/* The waiters on one key. */
typedef struct {
    HeapPlace alarm_place;
    Str key;
    GTree *cohorts;     /* by rank */
    size_t needing_key; /* how many of them have `needs_key` */
    int64_t alarm_ms;
    int64_t period_ms; /* between its alarms while it dozes; otherwise 0 */
    GList ready_link;  /* has data while the key is in the ready queue */
} Line;

typedef struct {
    Str signature;
    GQueue members; /* in order of place */
    uint64_t rank;  /* its first member's place */
    uint64_t shift; /* how far it has been sent back in all */
    ValueType type;
    bool needs_key;

    void (*spared)(Call *call);
    int64_t spared_ms;
    uint64_t spared_serial; /* those who blocked later were not spared */
    GList owed_link;        /* has data while `spared` is still to be called */
    uint64_t era;           /* in which all its members were last known to have their consumers */

    size_t line_count;
    Line *lines[];
} Cohort;

struct Waiter {
    HeapPlace timeout_place;
    Client *client;
    const Command *command;
    const Str *words; /* they follow the waiter, in its block */
    size_t count;
    Cohort *cohort;
    GList link;
    uint64_t serial; /* rises with time */
    uint64_t offset; /* see place_of */
    int64_t due_ms;
    bool blocked_again;
};

struct Waiters {
    GHashTable *lines, *cohorts; /* by key; by signature */
    Heap timeouts, alarms;       /* of Waiter; of Line */
    Heap dozing;                 /* as `alarms` */
    GQueue ready, owed;          /* of Line; of Cohort */
    GString *signature;
    uint64_t serials, last_place;
    uint64_t era; /* rises whenever consumers may go */

    /* The line that is being tried, and how far that has got. */
    Line *line;
    uint64_t tried_rank;
    bool reorders, may_doze;
};

/* The key's line, made if need be. */
Line *line_for(Waiters *waiters, Str key);
void line_drop_if_unused(Waiters *waiters, Line *line);
void line_free(gpointer data);

/* Puts the waiter at the back of the line on each of its keys, in the cohort that it belongs to. */
void line_join(Waiters *waiters, Waiter *waiter, const Call *call, const Wait *wait);
/* The last to leave a cohort frees it. */
void line_leave(Waiters *waiters, Waiter *waiter);
/* All on this line who wait for this type were tried in vain. */
void line_send_to_back(Waiters *waiters, const Line *line, ValueType type);
