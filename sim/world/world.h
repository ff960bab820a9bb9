/* A server, a virtual clock, and the actors around them. Transcripts, the console, Lua and sockets
 * all send their commands through world_command. */
#pragma once

#include "base/words.h"
#include "command/server.h"
#include "world/timers.h"
#include "world/trace.h"

#define WORLD_EPOCH_MS 1700000000000

typedef enum {
    ACTOR_RUNNING, /* or sleeping */
    ACTOR_WORKING, /* inside a service */
    ACTOR_WAITING, /* in a blocking command */
    ACTOR_CRASHED,
    ACTOR_FINISHED,
} ActorState;

typedef struct Actor Actor;

/* How the world tells an actor's driver what befell it. Any may be NULL. None may send a command or
 * remove an actor: note the fact, and act once the world has returned. */
typedef struct {
    void (*received)(Actor *actor);     /* a late reply or a published message is in its inbox */
    void (*disconnected)(Actor *actor); /* it was crashed, or the server went away */
    void (*restart)(Actor *actor);      /* it is time to start again from the top */
    void (*wake)(Actor *actor);         /* it was waiting for a cue, and has got it */
} ActorHooks;

/* Anyone with a name and a connection: a transcript's client, a Lua process, a socket. */
struct Actor {
    World *world;
    const char *name;
    guint index; /* in world->actors */
    ActorState state;
    int64_t paused_until_ms;
    bool stopping;        /* it has been asked to shut down */
    bool awaits_cue;      /* it is a lab's, and waits in a way that a cue may cut short */
    size_t last_cue_step; /* how many steps had been taken when it last stopped waiting so */
    bool untrusted;       /* a student's: no SIM, and a restricted client */
    bool staff; /* a scenario itself, or a lab's helper: only a fault that names it strikes it */
    GString *inbox;           /* whole replies, oldest first; the driver empties it */
    Client *client;           /* NULL until its first command, and after a disconnection */
    const Str *waiting_words; /* the command it is blocked in, when steps are traced */
    size_t waiting_count;
    void *waiting_room; /* for their copy, if the trace keeps none */

    const Source *source; /* where it stands; the driver keeps these two up to date */
    int line;
    const ActorHooks *hooks;
    void *driver;
    bool wrote, got_entries; /* its last command changed data; was answered with entries */
    size_t last_step;        /* its latest */
    uint64_t life;           /* counts its crashes, so that a timer can tell that it is stale */
};

typedef struct Plan Plan;
typedef struct Disk Disk;

struct World {
    Server *server;
    Disk *disk;
    int64_t now_ms;          /* since the run began */
    int64_t skew_ms;         /* the server's wall time is WORLD_EPOCH_MS + now_ms + skew_ms */
    int64_t frozen_until_ms; /* no actor moves before then */
    uint64_t seed;
    Timers timers;
    GPtrArray *actors; /* of Actor, in order of appearance until one is removed */
    GHashTable *actors_by_name;
    Plan *plan;          /* the schedule's faults, and which have fired */
    Trace *trace;        /* NULL when nobody looks */
    GStringChunk *names; /* the actors': steps point at them */
    bool handed_entries; /* since the last step */
    bool peeking;
    size_t steps, commands;
    size_t next_fault_step; /* when a fault that is anchored to a step falls due */
    size_t last_step; /* the driver stops once this many steps are taken; SIZE_MAX for no end */
};

/* Either may be NULL. The trace stays the caller's. */
World *world_new(const Schedule *schedule, Trace *trace);
void world_free(World *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

static inline int64_t world_wall_ms(const World *world) {
    return WORLD_EPOCH_MS + world->now_ms + world->skew_ms;
}

static inline bool world_is_over(const World *world) {
    return world->steps >= world->last_step;
}

static inline int64_t actor_free_at_ms(const Actor *actor) {
    return MAX(actor->paused_until_ms, actor->world->frozen_until_ms);
}

static inline bool actor_is_paused(const Actor *actor) {
    return actor_free_at_ms(actor) > actor->world->now_ms;
}

/* Who took a command's step, a reply's or a service's. No actor may have been removed. */
static inline Actor *world_actor_of(const World *world, const Step *step) {
    return world->actors->pdata[step->actor_index];
}

/* The actor of that name, made if need be. */
Actor *world_actor(World *world, const char *name);
Actor *world_find_actor(World *world, const char *name);
/* For a socket that has closed. */
void world_remove_actor(World *world, Actor *actor);

/* Gives it a connection if it has none, as its next command would. */
void actor_connect(Actor *actor);
/* Drops its connection, and tells its driver. */
void actor_disconnect(Actor *actor);
/* kill -9. It stays down until its driver starts it again. */
void actor_crash(Actor *actor);
/* Kills the server and starts it again from what its disk holds. */
void world_restart_server(World *world, bool power_cut);
/* Steps the server's wall time. */
void world_shift_clock(World *world, int64_t ms);
/* Lets time pass while no actor moves. Unlike world_advance, it is safe from inside an actor. */
void world_freeze(World *world, int64_t ms);

/* Sends one command, SIM included, for an actor that is not ACTOR_WAITING; a crashed one connects
 * anew. Returns false if it blocked, and true if the reply has been appended to its inbox. Whoever
 * else it wakes is served before it returns. A blocked actor can be among them: look at its state
 * and inbox afterwards. SIM is taken even from a waiting actor. */
bool world_command(Actor *actor, const Str *words, size_t count);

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

/* Takes a step: fills in its number, time and place, and traces it. `actor` may be NULL. */
void world_record(World *world, Actor *actor, Step *step);
