/* An actor that runs a Python file, and the things that it can be waiting for. */
#pragma once

#include "command/resp.h"
#include "lua/stage.h"
#include "python/life.h"

typedef struct Worker Worker;

/* A connection, a service call or a timer. Each waits in a thread of its own, so a worker can have
 * several under way. The adapter gives it a number. */
typedef struct {
    Worker *worker;
    Thread *thread;
    Link *link; /* NULL until it is first a connection */
    enum { CHANNEL_FREE, CHANNEL_CONNECTION, CHANNEL_SERVICE, CHANNEL_TIMER } use;
    uint16_t number; /* 0 once the worker has closed it; what is under way still goes on */
    bool is_busy;    /* its thread is in a command or a service */
    int line;

    GString *written;  /* a connection's bytes that are not yet commands */
    GString *commands; /* those that it is working through */
    Str rest;          /* of `commands` */
    RespParser parser;
    GString *replies; /* not yet handed to the worker */
    bool is_past_greeting;

    Str service;
    int64_t timer_ms, due_ms;
} Channel;

struct Worker {
    Python *python;
    Stage *stage;
    Actor *actor;
    GString *arguments; /* as JSON */
    Life life;
    uint64_t lives;
    bool has_begun, knows_of_stop;
    GPtrArray *channels; /* of Channel */
};

/* worker.c: gives the worker a turn, and sets off what it did in it. */
void worker_tell(Worker *worker, Record event);

/* Ends the run with an error at the worker's line. */
#define worker_blame(worker, ...) worker_blame_sentence(worker, SENTENCE_AND_PLACES(__VA_ARGS__))
G_GNUC_NORETURN void worker_blame_sentence(Worker *worker, const char *sentence,
                                           const Place *places);
G_GNUC_NORETURN void worker_stop_garbled(Worker *worker);

/* channel.c: acts on a DID_WRITE, DID_CALL, DID_SET_TIMER or DID_CLOSE. */
void channel_obey(Worker *worker, Record record);
/* Its thread has been woken. */
void channel_resume(Channel *channel);
/* For a new life. */
void channel_reset(Channel *channel);
void channel_free(Channel *channel);
