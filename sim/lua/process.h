/* A Lua actor: a thread that runs until it must wait for virtual time, a reply or a service. */
#pragma once

#include "lua/stage.h"
#include "world/plan.h"

struct Process {
    Stage *stage;
    Actor *actor;
    uint64_t name_hash;

    Program *program; /* NULL for a lab's task, which lives in the lab's state */
    Vm *vm;
    lua_State *thread;
    GString *arguments; /* a parcel, unpacked at each start */
    bool is_forked;     /* the parcel begins with the function to start, and its globals */
    bool starts_afresh; /* at its next wake */
    size_t starts;
    uint64_t ticket;      /* of the one timer that may wake it */
    uint64_t draws, salt; /* math.random's */

    /* The action that it is in. */
    Action action;
    Trouble trouble;
    Words words;
    bool raises; /* redis.call, not redis.pcall */
    bool awaits_reply;
    bool was_dropped; /* its connection is gone, and it has not been told */

    /* A service call runs on a thread of the lab's state, on the caller's time. */
    lua_State *server_thread;
    int server_thread_ref;
    enum { SERVICE_NONE, SERVICE_CALLED, SERVICE_RUNNING } service;
    bool service_worked, service_failed;
    GString *service_parcel; /* the arguments, then the results */
    int64_t work_left_ms;

    /* Commands that changed nothing and brought no entry, in the second with the most of them. */
    struct {
        int64_t second, count, peak;
        size_t peak_step;
    } fruitless;
};

/* It starts once the running process waits. */
Process *process_spawn(Stage *stage, const char *name, Program *program);
/* A process on a thread that already holds a function and its arguments. It cannot restart. */
Process *process_adopt(Stage *stage, const char *name, lua_State *thread);
void process_free(Process *process);
/* It never runs again, wherever it stands. */
void process_end(Process *process);

/* The process that is running L. Raises a Lua error when there is none: a lab is being loaded or
 * judged. */
Process *process_of(lua_State *L);
/* The same for something about to wait, which is also charged to the budget and given its line. */
Process *process_acting(lua_State *L, const char *what);
/* Notes the line that L has reached, if anyone will look. */
void process_locate(Process *process, lua_State *L);

/* Whether it must stop where it is: crashed, paused, or in the way of a fault or of the end. */
static inline bool process_is_held(const Process *process) {
    const Actor *actor = process->actor;
    const World *world = actor->world;
    return actor->state == ACTOR_CRASHED || actor_is_paused(actor) || world_is_over(world) ||
           world->steps >= world->next_fault_step;
}

/* To be returned from a Lua C function: goes on in `then` after `ms`, or once it is not held. */
int process_wait(lua_State *L, int64_t ms, lua_KContext phase, lua_KFunction then);
/* The same, until its blocked command is answered or its connection drops. */
int process_await_reply(lua_State *L, lua_KContext phase, lua_KFunction then);
/* The same, for a function that returns nothing: after `ms`, or at once unless it is held. */
int process_sleep(lua_State *L, int64_t ms);
int process_pass(lua_State *L);
