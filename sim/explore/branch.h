/* Growing a schedule by one fault at a time. Each fault is placed in the run that the ones before
 * it led to, so it can strike the very code that recovers from them. */
#pragma once

#include "explore/dice.h"
#include "explore/placement.h"
#include "explore/tried.h"

/* A fault that the explorer has added to a schedule. */
typedef struct {
    const AllowedFault *allowed;
    guint index;      /* in the schedule's faults */
    const char *name; /* of the action that it was placed on, or NULL */
    uint32_t entries; /* what its victim had in hand, as in LoggedAction */
} Added;

typedef struct {
    Schedule *schedule;
    GArray *added;   /* of Added */
    Attempt attempt; /* its latest fault, in its situation */
    Spots *spots;    /* NULL until it has been played */
} Branch;

/* Takes the schedule. */
Branch *branch_new(Schedule *schedule);
void branch_free(Branch *branch);

/* A branch with one more of these AllowedFaults, or with a pause that ends at another moment. NULL
 * if the dice chose something that the lab's bounds or this run leave no room for. */
Branch *branch_grow(const Branch *parent, const Bounds *bounds, const GPtrArray *faults,
                    Dice *dice);
/* The same, with whichever fault and spot the search has tried least. */
Branch *branch_grow_rare(const Branch *parent, const Bounds *bounds, const Tried *tried,
                         Dice *dice);

/* Gives a new branch a fault like one at this spot of another run: on the first such action of
 * anyone, and as long as it can be. With dice, it may come a little later, and be shorter. */
void branch_copy_fault(Branch *root, const AllowedFault *allowed, const Spots *other, guint spot,
                       Dice *dice);
