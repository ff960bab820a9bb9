/* What a world is made of: a server, a virtual clock, and the actors around them.
 *
 * An actor is anyone with a name. It talks to the server over links, and a program among them waits
 * in threads. What it sends, and what it makes of the replies, is up to its driver. */
#pragma once

#include "base/words.h"
#include "command/server.h"
#include "world/timers.h"
#include "world/trace.h"

#define WORLD_EPOCH_MS 1700000000000

typedef struct Actor Actor;
typedef struct Thread Thread;

/* One connection of an actor to the server. */
typedef struct {
    Actor *actor;
    Client *client;   /* NULL until its first command, and after a disconnection */
    GString *inbox;   /* whole replies, oldest first; the driver empties it */
    bool is_blocked;  /* in a blocking command */
    bool was_dropped; /* the connection is gone, and no command has yet failed for that */
    bool is_hung_up;  /* its owner has closed it, and a command is still on its way */
    bool wrote;       /* its last command changed data */
    bool got_entries; /* its last command was answered with entries */
    Thread *waiter;   /* the thread to wake when the blocked command ends, or NULL */
    int64_t queued;   /* a program's commands since MULTI */

    /* The command that it is blocked in, when steps are traced. */
    const Str *blocked_words;
    size_t blocked_count;
    void *blocked_copy; /* holds them, if the trace keeps no steps */
} Link;

/* Something an actor does that a fault can be anchored to. */
typedef struct {
    Str name; /* the command's or the service's */
    bool is_service;
    bool got_entries, wrote; /* known only afterwards */
    guint logged;            /* its place in the plan's log, if there is one */
    uint64_t script_names;   /* if it runs a script, the commands that this names: see anchor.h */
} Action;

/* What will go wrong with the action that is beginning. */
typedef struct {
    int64_t extra_ms;
    bool fails, loses_request, loses_reply;
} Trouble;

/* The rest of an action, from some point on. True if the action is over, false if it must wait. */
typedef bool Phase(Thread *thread);

typedef struct {
    Phase *next; /* NULL when there is no such call */
    Action action;
    Trouble trouble;
    Link *link;
    const Str *words;
    size_t count;
} CommandCall;

typedef struct {
    Phase *next; /* NULL when there is no such call */
    Action action;
    Trouble trouble;
    enum { SERVICE_OUTSIDE, SERVICE_ENTERED, SERVICE_ANNOUNCED } progress;
    GString *data; /* the arguments; afterwards the results, or the error if it failed */
    bool failed;
    Str job;
    int64_t work_left_ms;
    void *runner; /* the lab's own note of where it runs this thread's calls */
} ServiceCall;

/* One line of work in a program: it does one thing at a time, and waits for it. A Lua actor has one
 * thread. A program that sends a heartbeat while it works has two. */
struct Thread {
    Actor *actor;
    uint64_t ticket; /* of the one timer that may wake it */
    int line;        /* where it waits */
    CommandCall command;
    ServiceCall service; /* a service may send commands, so both can be under way */
};

/* Ways in which a program would never come to an end. */
typedef enum {
    RUNAWAY_CLOCK,    /* it waits beyond LIMIT_CLOCK_MS */
    RUNAWAY_WAITS,    /* LIMIT_SCRIPT_IDLE_WAITS went by, and nothing changed */
    RUNAWAY_COMMANDS, /* LIMIT_SCRIPT_COMMANDS_AT_ONCE were sent at one instant */
    RUNAWAY_MEMORY,   /* a lab's run holds more than LIMIT_LAB_RUN_BYTES */
    RUNAWAY_SCRIPTS,  /* a student's scripts, inside Redis, have spent their budget */
} Runaway;

/* A kind of actor. Each driver has one of these tables. */
typedef struct {
    /* A program runs by itself, in threads that the world wakes. Any other actor is a client: its
     * commands come from outside, as from a transcript or a socket. */
    bool runs_program;
    bool can_restart;

    /* Any driver has these two; `link_ignore` will do. They may not send a command or remove an
     * actor: note the fact, and act once the world has returned. */
    void (*received)(Link *link);     /* a late reply or a published message is in the inbox */
    void (*disconnected)(Link *link); /* the actor was crashed, or the server went away */

    /* A program's driver has these three as well. */
    void (*start)(Actor *actor);    /* get ready to run from the top, remembering nothing */
    void (*resume)(Thread *thread); /* what the thread waited for is over: run until it waits */
    void (*give_up)(Thread *thread, Runaway why); /* end the run; the thread is never resumed */
    /* NULL, unless it must hear at once that `stopping` has been set. */
    void (*ask_to_stop)(Actor *actor);
} Driver;

typedef enum {
    ACTOR_RUNNING, /* or sleeping */
    ACTOR_WORKING, /* inside a service */
    ACTOR_WAITING, /* in a blocking command */
    ACTOR_CRASHED,
    ACTOR_FINISHED,
} ActorState;

/* A program's commands that changed nothing and brought no entry. */
typedef struct {
    int64_t second, count; /* in the current second of the run */
    int64_t peak;          /* in the second with the most of them */
    size_t peak_step;      /* the last of those */
} IdlePolls;

struct Actor {
    World *world;
    const char *name;
    uint64_t name_hash;
    guint index; /* in world->actors */
    const Driver *driver;
    void *context; /* the driver's */

    ActorState state;
    int64_t paused_until_ms;
    bool stopping;  /* it has been asked to shut down */
    bool untrusted; /* a student's: no SIM, and a restricted client */
    bool staff; /* a scenario itself, or a lab's helper: only a fault that names it strikes it */
    bool awaits_cue;      /* it is a lab's, and waits in a way that a cue may cut short */
    size_t last_cue_step; /* how many steps had been taken when it last stopped waiting so */
    bool starts_afresh;   /* when its first thread next wakes */
    bool has_started;
    uint64_t life; /* counts its crashes, so that a timer can tell that it is stale */

    Link link; /* its first; most actors need no other */
    Thread thread;
    GPtrArray *more_links, *more_threads; /* NULL while there are none */
    int blocked_links, working_threads;

    const Source *source; /* where it stands; the driver keeps these two up to date */
    int line;
    bool got_entries; /* its last command, on any link, was answered with entries */
    size_t last_step; /* its latest */
    IdlePolls polls;
};

/* The lab that a world is played for. */
typedef struct {
    /* Runs the thread's service, from the start or from where it last waited. True once it has
     * returned or failed. */
    bool (*serve)(void *context, Thread *thread, bool from_start);
    void *context;
} WorldLab;

typedef struct Plan Plan;
typedef struct Disk Disk;
typedef struct Replica Replica;

struct World {
    Server *server;
    Disk *disk;
    Replica *replica;        /* NULL unless one was asked for */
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

    /* In a lab the seed decides who goes first, and memory is limited. */
    bool is_lab;
    WorldLab lab;
    int64_t held_bytes; /* by the server and by students' programs; the trace counts its own */

    int64_t script_instructions; /* of all that EVAL has run */
    bool scripts_ran_away;

    bool handed_entries; /* since the last step */
    bool peeking;        /* a lab is looking (sim.peek), which is no step */
    size_t steps, commands;
    int64_t idle_waits;                      /* since anything last changed */
    int64_t instant_ms, commands_at_instant; /* programs' commands while the clock stood there */
    size_t next_fault_step;                  /* when a fault that is anchored to a step falls due */
    size_t step_limit; /* the driver stops once this many steps are taken; SIZE_MAX for no end */
};

static inline int64_t world_wall_ms(const World *world) {
    return WORLD_EPOCH_MS + world->now_ms + world->skew_ms;
}

static inline bool world_is_over(const World *world) {
    return world->steps >= world->step_limit;
}
