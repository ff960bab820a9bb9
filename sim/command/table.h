/* The one table of commands. Dispatch, arity errors, HELP, COMMAND and the console's help and
 * completion all read it. To add a command, add a row at the foot of its handler's file; to add a
 * file, name its rows here and in table.c. */
#pragma once

#include "base/str.h"

typedef struct Call Call;

typedef enum {
    COMMAND_WRITE = 1 << 0,      /* may change data */
    COMMAND_BLOCKING = 1 << 1,   /* may block */
    COMMAND_ADMIN = 1 << 2,      /* refused to a restricted client */
    COMMAND_IMMEDIATE = 1 << 3,  /* runs at once inside MULTI */
    COMMAND_NO_MULTI = 1 << 4,   /* refused inside MULTI */
    COMMAND_SUBSCRIBED = 1 << 5, /* allowed to a RESP2 client that has subscribed */
} CommandFlag;

typedef struct Command Command;

struct Command {
    const char *name; /* in capitals; a subcommand's is "XGROUP CREATE" */
    void (*run)(Call *call);
    int arity; /* how many words, the name included; -n means at least n */
    unsigned flags;
    const char *syntax; /* what follows the name */
    const char *summary;
    /* With these, `run` is only for the bare name, and is NULL unless the arity allows that. */
    const Command *subcommands;
};

/* Each list of rows ends in {0}. */
extern const Command stream_add_commands[], stream_entry_commands[], stream_read_commands[],
    stream_group_commands[], stream_pending_commands[], stream_info_commands[];
extern const Command key_commands[], transaction_commands[], admin_commands[];
extern const Command string_commands[], hash_commands[], set_commands[], list_commands[],
    zset_commands[], pubsub_commands[];
extern const Command greeting_commands[], client_commands[], info_commands[], catalog_commands[];

/* Every command but the subcommands, in alphabetical order, ending in NULL. */
const Command *const *command_list(void);
/* In any case. NULL if there is none. */
const Command *command_find(Str name);
const Command *command_find_sub(const Command *command, Str name);
/* As errors and COMMAND spell it: "xgroup|create". The caller frees it. */
char *command_redis_name(const Command *command);
char *command_arity_error(const Command *command);

/* The handler for any HELP subcommand. */
void command_help(Call *call);
