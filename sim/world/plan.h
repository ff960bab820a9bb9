/* A schedule's faults as the run meets them: counting actions, and striking when an anchor is
 * reached. A fault strikes once, unless it has repeats. */
#pragma once

#include "base/heap.h"
#include "world/anchor.h"
#include "world/world.h"

typedef struct {
    Fault fault;
    int64_t struck;  /* how many times */
    size_t step;     /* how many steps had been taken when it last did */
    int64_t time_ms; /* and when that was */
} Planned;

/* A fault that has struck, and when it is over. */
typedef struct {
    FaultKind kind;
    const char *actor; /* or "" */
    int64_t from_ms, until_ms;
} Setback;

struct Plan {
    GArray *faults; /* of Planned */
    GHashTable
        *counts; /* an actor's name, or "" for anyone -> the actions that are being counted */
    size_t awaiting[ANCHOR_KINDS]; /* how many faults still wait for an action, by anchor */
    Heap at_steps;                 /* the faults that wait for a step */
    int striking;                  /* a command is being sent on a fault's behalf */
    bool calm;
    GArray *setbacks;         /* of Setback, in order */
    int64_t trouble_until_ms; /* when the last of them is over */
    ActionLog *log;           /* set by a caller that wants to know where else a fault could go */
};

void plan_start(World *world, const Schedule *schedule);
void plan_free(Plan *plan);
void plan_add(World *world, const Fault *fault);

/* For the two below. Counts the action, and strikes with the faults that are now due. With
 * `begins`, those are the faults that spoil the action, and the result says how. */
Trouble plan_count(Actor *actor, Anchor anchor, const Action *action, bool begins);

/* The actor has reached this side of an action. It may be crashed or paused on return. */
static inline void plan_meet(Actor *actor, Anchor anchor, Action *action) {
    Plan *plan = actor->world->plan;
    if (plan->log) action_log_meet(plan->log, actor, anchor, action);
    if (plan->awaiting[anchor]) plan_count(actor, anchor, action, false);
}

/* Called once for each action, just after ANCHOR_BEFORE. */
static inline Trouble plan_begin(Actor *actor, const Action *action) {
    Plan *plan = actor->world->plan;
    if (plan->log) action_log_begin(plan->log, actor, action);
    if (!plan->awaiting[ANCHOR_DURING]) return (Trouble){0};
    return plan_count(actor, ANCHOR_DURING, action, true);
}

/* Strikes with the first fault whose step has come; there must be one. */
void plan_strike_at_step(World *world);
/* Strikes now, whatever the anchor says. */
void plan_strike(World *world, const Fault *fault, Actor *victim);

bool plan_poisons(World *world, int64_t job);

/* From now on only faults that are anchored to a step, as the viewer adds them, can strike. */
void plan_calm(World *world);
