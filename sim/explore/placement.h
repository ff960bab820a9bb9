/* Where faults can go. A run shows what the student's actors did, and each of their actions is a
 * spot for each fault that the lab allows there. */
#pragma once

#include "lab/bounds.h"
#include "lab/run.h"

/* What is kept of a run for this: far less than the run. */
typedef struct {
    GArray *actions;    /* of LoggedAction */
    GArray *worthwhile; /* of guint: the indexes of those that are spots */
    /* By action, a hash of its situation: its actor's last three actions, and what came of each.
     * Lines play no part, so the layout of a file cannot change its verdict. */
    uint32_t *situations;
    const char **actors; /* their names, by index */
    size_t *cue_until;   /* by actor: the last step at which a cue could wake it */
    guint actor_count;
    GArray *faults; /* of Planned: the schedule's, and when they struck */
    uint32_t jobs;
} Spots;

/* The run must have logged its actions. */
Spots *spots_new(const Run *run, uint32_t jobs);
void spots_free(Spots *spots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spots, spots_free)

static inline const LoggedAction *spots_action(const Spots *spots, guint index) {
    return &g_array_index(spots->actions, LoggedAction, index);
}

/* A spot is the index of an action. For a poison it is a job's number, and a fault that is
 * anchored to a time has just one. */
bool placement_needs_action(const Fault *allowed);

/* Appends to `found` the spots for a fault that lie after so many steps. */
void placement_list(const Spots *spots, const Fault *allowed, size_t after, GArray *found);

typedef struct {
    guint spot; /* the action that it followed */
    int64_t ms; /* 0 if there was none */
} Sleep;

/* This actor's longest time between two actions, of those that the fault could begin. Of equal
 * ones it is the last. */
Sleep placement_longest_sleep(const Spots *spots, const Fault *allowed, guint actor);

/* The fault at that spot. With `by_anyone` it counts everyone's actions and strikes whoever is
 * there, and with `by_class` it counts all that the allowed fault names, such as every command. */
Fault placement_fault(const Spots *spots, const Fault *allowed, guint spot, bool by_anyone,
                      bool by_class);
