/* Running a world: commands go in, and time passes. Transcripts, the console, Lua and sockets all
 * send their commands through link_command. world/state.h says what a world is made of. */
#pragma once

#include "world/actor.h"

/* Either may be NULL. The trace stays the caller's. */
World *world_new(const Schedule *schedule, Trace *trace);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* Kills the server and starts it again from what its disk holds. */
void world_restart_server(World *world, bool power_cut);
/* From now on a write takes this long to reach the replica. If there was none, there is now one
 * that has all the data so far. */
void world_set_replica(World *world, int64_t lag_ms);
/* Kills the server, and puts its replica in its place. The next step has the changes. Returns how
 * many writes were lost. */
uint64_t world_fail_over(World *world);
/* Steps the server's wall time. */
void world_shift_clock(World *world, int64_t ms);
/* Lets time pass while no actor moves. Unlike world_advance, it is safe from inside an actor. */
void world_freeze(World *world, int64_t ms);

/* Sends one command, SIM included, over a link that is not blocked; a crashed actor connects anew.
 * Returns false if it blocked, and true if the reply has been appended to the inbox. Whoever else
 * it wakes is served before it returns. A blocked link can be among them: look at it afterwards.
 * SIM is taken even on a blocked link. No fault is anchored here: a program uses thread_send. */
bool link_command(Link *link, const Str *words, size_t count);

/* The same over an actor's first link. */
static inline bool world_command(Actor *actor, const Str *words, size_t count) {
    return link_command(&actor->link, words, count);
}

/* Runs a command that is no step, as a check does. False if it changed something or blocked. */
bool world_peek(World *world, const Str *words, size_t count, GString *reply);

/* When the next timer or blocking deadline falls, on the clock of now_ms; INT64_MAX if none. */
int64_t world_next_ms(const World *world);
/* Moves the clock on, to a time no later than that. */
void world_skip_to(World *world, int64_t now_ms);
/* Moves the clock there and fires one of them. False if there is none. */
bool world_fire_next(World *world);
/* Lets time pass, each timer firing at its own moment. world_advance(world, 0) fires what is due,
 * faults included, so a driver calls it before its first command. */
void world_advance(World *world, int64_t ms);

/* Whether a lab's run has passed LIMIT_LAB_RUN_BYTES. From then on its trace is incomplete, so the
 * run must end. A driver adds its programs' own memory to world->held_bytes. */
bool world_holds_too_much(const World *world);
