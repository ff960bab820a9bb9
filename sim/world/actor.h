/* An actor's life: its links, its threads, starting, crashing and ending, and the steps it takes.
 * These rules are the same for every driver. tests/unit/test_driver.c is a small one, in C. */
#pragma once

#include "world/state.h"

/* The actor of that name, made if need be, as a client that nobody drives. */
Actor *world_actor(World *world, const char *name);
Actor *world_find_actor(World *world, const char *name);
/* For a socket that has closed. */
void world_remove_actor(World *world, Actor *actor);
void actor_free(Actor *actor);

/* Who took a command's step, a reply's or a service's. No actor may have been removed. */
static inline Actor *world_actor_of(const World *world, const Step *step) {
    return world->actors->pdata[step->actor_index];
}

/* Takes a step: fills in its number, time and place, and traces it. `actor` may be NULL. */
void world_record(World *world, Actor *actor, Step *step);

/* Hands the actor to a driver. A program starts once whoever is running waits. */
void actor_attach(Actor *actor, const Driver *driver, void *context);
/* The driver is going away, and is not called again. */
void actor_detach(Actor *actor);

/* One more of each. They last as long as the actor, so a driver uses them again after a restart. */
Link *actor_add_link(Actor *actor);
Thread *actor_add_thread(Actor *actor);

/* Gives it a connection if it has none, as its next command would. */
void link_connect(Link *link);
/* Drops the connection, and tells the driver. */
void link_disconnect(Link *link);
/* Its owner has closed it. A command that is on its way still arrives, but waits for nothing. */
void link_hang_up(Link *link);
/* Drops every connection that is open. */
void actor_disconnect(Actor *actor);
void link_set_blocked(Link *link, bool is_blocked);
/* Tells whoever waits on the link that something is in its inbox. */
void link_announce_reply(Link *link);
/* For a driver that has no use for such news. */
void link_ignore(Link *link);

/* kill -9. It stays down until it is restarted. */
void actor_crash(Actor *actor);
/* Starts it again from the top, if its driver can. */
void actor_restart(Actor *actor);
/* Its program has returned, which is a step. */
void actor_finish(Actor *actor);
/* It never runs again, wherever it stands. */
void actor_end(Actor *actor);

/* Sets its state from what its links and threads are doing. */
static inline void actor_update_state(Actor *actor) {
    actor->state = actor->working_threads && !actor->blocked_links ? ACTOR_WORKING
                   : actor->blocked_links                          ? ACTOR_WAITING
                                                                   : ACTOR_RUNNING;
}

static inline bool actor_is_down(const Actor *actor) {
    return actor->state == ACTOR_CRASHED || actor->state == ACTOR_FINISHED;
}

static inline int64_t actor_free_at_ms(const Actor *actor) {
    return MAX(actor->paused_until_ms, actor->world->frozen_until_ms);
}

static inline bool actor_is_paused(const Actor *actor) {
    return actor_free_at_ms(actor) > actor->world->now_ms;
}

/* Whether it must stop where it is: crashed, paused, or in the way of a fault or of the end. */
static inline bool actor_is_held(const Actor *actor) {
    const World *world = actor->world;
    return actor->state == ACTOR_CRASHED || actor_is_paused(actor) || world_is_over(world) ||
           world->steps >= world->next_fault_step;
}

/* The thread goes on at that time, or as soon after it as its actor is not held. This replaces any
 * earlier such request. */
void thread_wake_at(Thread *thread, int64_t at_ms);
