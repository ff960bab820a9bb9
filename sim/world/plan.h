/* A schedule's faults as the run meets them: counting actions, and striking when an anchor is
 * reached. Each fault strikes at most once. */
#pragma once

#include "world/world.h"

/* Something an actor does that a fault can be anchored to. */
typedef struct {
    Str name; /* the command's or the service's */
    bool is_service;
    bool got_entries; /* known only afterwards */
} Action;

/* What will go wrong with the action that is beginning. */
typedef struct {
    int64_t extra_ms;
    bool fails, loses_request, loses_reply;
} Trouble;

/* The actions that a fault's `action` word covers: a class of them, or those with that name. */
typedef struct {
    enum { ANY_ACTION, ANY_COMMAND, ANY_EFFECT, ANY_DELIVERY, ANY_ACK, ACTION_NAMED } kind;
    Str name;
} ActionPattern;

typedef struct {
    Fault fault;
    ActionPattern pattern;
    int64_t met; /* how many matching actions so far */
    bool struck;
} Planned;

struct Plan {
    GArray *faults;                    /* of Planned */
    size_t awaiting[ANCHOR_AFTER + 1]; /* how many still wait for an action, by anchor */
    int striking;                      /* a command is being sent on a fault's behalf */
    bool calm;
    size_t calm_step;         /* the last step before the calm */
    int64_t trouble_until_ms; /* when the last pause, delay or downtime ends */
};

void plan_start(World *world, const Schedule *schedule);
void plan_free(Plan *plan);
void plan_add(World *world, const Fault *fault);

ActionPattern action_pattern(const char *word);
bool action_matches(const Action *action, const ActionPattern *pattern);

/* Whether the word is a command, or a class of actions. Any other can only be a service. */
bool action_is_built_in(const char *word);

Trouble plan_count(Actor *actor, Anchor anchor, const Action *action, bool begins);

/* The actor has reached this side of an action. It may be crashed or paused on return. */
static inline void plan_meet(Actor *actor, Anchor anchor, const Action *action) {
    if (actor->world->plan->awaiting[anchor]) plan_count(actor, anchor, action, false);
}

/* Called once for each action, just after ANCHOR_BEFORE. */
static inline Trouble plan_begin(Actor *actor, const Action *action) {
    if (!actor->world->plan->awaiting[ANCHOR_DURING]) return (Trouble){0};
    return plan_count(actor, ANCHOR_DURING, action, true);
}

/* Strikes with the first fault whose step has come; there must be one. */
void plan_strike_at_step(World *world);
/* Strikes now, whatever the anchor says. */
void plan_strike(World *world, const Fault *fault, Actor *victim);

bool plan_poisons(World *world, int64_t job);

/* From now on only a person's own faults, anchored to a step, can strike. */
void plan_calm(World *world);
