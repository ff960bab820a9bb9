/* A command, as its row in the table (command/table.h) describes it, and one call of it. */
#pragma once

#include "base/str.h"

#define REDIS_VERSION "8.8.0"
#define REDIS_VERSION_NUMBER 0x080800

typedef struct Server Server;
typedef struct Client Client;
typedef struct Call Call;

typedef enum {
    COMMAND_WRITE = 1 << 0,      /* may change data */
    COMMAND_BLOCKING = 1 << 1,   /* may block */
    COMMAND_ADMIN = 1 << 2,      /* refused to a restricted client */
    COMMAND_IMMEDIATE = 1 << 3,  /* runs at once inside MULTI */
    COMMAND_NO_MULTI = 1 << 4,   /* refused inside MULTI */
    COMMAND_SUBSCRIBED = 1 << 5, /* allowed to a RESP2 client that has subscribed */
    /* Shows consumers' times, or may remove consumers or put another group in the place of theirs.
     */
    COMMAND_CONSUMERS = 1 << 6,
    COMMAND_NO_SCRIPT = 1 << 7, /* refused inside a script */
    COMMAND_PUBLISHES = 1 << 8, /* changes no data, but is refused to a read-only script */
    COMMAND_GROWS = 1 << 9,     /* may add data, so `maxmemory` refuses it: Redis's "denyoom" */
    COMMAND_RUNS_SCRIPT = 1 << 10,
} CommandFlag;

typedef struct Command Command;

struct Command {
    const char *name; /* in capitals; a subcommand's is "XGROUP CREATE" */
    void (*run)(Call *call);
    int arity; /* how many words, the name included; -n means at least n */
    unsigned flags;
    const char *syntax; /* what follows the name. COMMAND finds a key by the word `key` there */
    const char *summary;
    /* With these, `run` is only for the bare name, and is NULL unless the arity allows that. */
    const Command *subcommands;
};

static inline bool command_takes(const Command *command, size_t words) {
    return command->arity > 0 ? words == (size_t)command->arity : words >= (size_t)-command->arity;
}

/* What a handler is given. command/call.h has what it can do with it. */
struct Call {
    Server *server;
    Client *client;
    const Command *command;
    const Str *words; /* the arity has been checked */
    size_t count;
    GString *out;
    int64_t now_ms;
    bool wrote;   /* data changed */
    bool logged;  /* the handler has told the append-only file itself: see command/log.h */
    bool counted; /* the handler has called call_count_changes */
};
