/* A fault, and a schedule: everything besides the lab and the student's file that decides a run.
 * docs/faults.md has the grammar in which people write them. */
#pragma once

#include <jansson.h>

#include "base/status.h"
#include "base/str.h"

/* Replay tokens store these numbers: add at the end only. */
typedef enum {
    FAULT_CRASH,        /* restarts after `ms`, or never if that is -1 */
    FAULT_PAUSE,        /* for `ms` */
    FAULT_STOP,         /* the polite request to shut down */
    FAULT_SLOW,         /* a service call or a command takes `ms` longer */
    FAULT_FAIL,         /* a service call raises an error, with no effect */
    FAULT_LOSE_REQUEST, /* the command is never executed; the caller sees the connection drop */
    FAULT_LOSE_REPLY,   /* it is executed, and the caller sees the same */
    FAULT_CLOCK,        /* the server's wall time steps by `ms` */
    FAULT_KILL,         /* the server is killed and restarts */
    FAULT_POWERCUT,     /* the same, losing what was not synced */
    FAULT_DO,           /* someone sends `command`: "XTRIM jobs MAXLEN 0" or "bob> PING" */
    FAULT_FREEZE,       /* `ms` pass while every actor stands still */
    FAULT_POISON,       /* job number `nth` fails every time; it has no anchor */
    FAULT_CUE,          /* the actor named in `command`, if it waits for a cue, goes on now */
    FAULT_FAILOVER,     /* the server is killed, and its replica takes over */
    FAULT_HOLD_REPLICA, /* nothing reaches the replica for `ms` */
    FAULT_KINDS
} FaultKind;

typedef enum {
    ANCHOR_BEFORE, /* these three: the actor's `nth` action that matches `action` */
    ANCHOR_DURING,
    ANCHOR_AFTER,
    ANCHOR_TIME, /* `nth` ms into the run */
    ANCHOR_STEP, /* once `nth` steps have been taken */
    ANCHOR_KINDS
} Anchor;

/* The strings are interned (g_intern_string) and never NULL, so a Fault is copied by assignment. */
typedef struct {
    FaultKind kind;
    Anchor anchor;
    const char *actor;  /* "" is whoever gets there */
    const char *action; /* a command, a service, or action, command, effect, delivery or ack */
    int64_t nth;
    int64_t ms;
    const char *command;
    int64_t repeats; /* it also strikes so many of the matching actions that follow */
} Fault;

static inline bool anchor_is_action(Anchor anchor) {
    return anchor == ANCHOR_BEFORE || anchor == ANCHOR_DURING || anchor == ANCHOR_AFTER;
}

/* What a kind of fault happens to. */
typedef enum {
    BEFALLS_ACTOR,
    BEFALLS_ACTION,  /* one command or service call goes wrong */
    BEFALLS_COMMAND, /* the same, but only a command */
    BEFALLS_SERVICE, /* the same, but only a service call */
    BEFALLS_WORLD,
} Befalls;

Befalls fault_befalls(FaultKind kind);

static inline bool fault_spoils_action(FaultKind kind) {
    return fault_befalls(kind) != BEFALLS_ACTOR && fault_befalls(kind) != BEFALLS_WORLD;
}

/* Whether it is written with a colon and a `command`. */
bool fault_has_command(FaultKind kind);
const char *fault_kind_name(FaultKind kind);
bool fault_parse(Str text, Fault *fault, GError **error);
/* What is wrong with a fault that was put together otherwise, or NULL. */
const char *fault_problem(const Fault *fault);
/* In the grammar that fault_parse reads. */
void fault_append(GString *out, const Fault *fault);

typedef struct {
    uint64_t seed;
    uint32_t setting; /* a lab's: 0 its story, 1 its plain set-up, then its directed schedules */
    uint32_t jobs;    /* a lab's: how many jobs, or 0 for as many as the setting has */
    GArray *faults;   /* of Fault */
    json_t *values;   /* a lab's: what differs from the setting, by name; NULL if nothing does */
} Schedule;

Schedule *schedule_new(uint64_t seed);
Schedule *schedule_copy(const Schedule *schedule);
void schedule_free(Schedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schedule, schedule_free)
