/* The one table of commands. Dispatch, arity errors, HELP, COMMAND and the console's help and
 * completion all read it. To add a command, add a row at the foot of its handler's file; to add a
 * file, name its rows here and in table.c. */
#pragma once

#include "command/command.h"

/* Each list of rows ends in {0}. */
extern const Command stream_add_commands[], stream_entry_commands[], stream_read_commands[],
    stream_group_commands[], stream_pending_commands[], stream_info_commands[];
extern const Command key_commands[], transaction_commands[], script_commands[], scan_commands[],
    monitor_commands[], admin_commands[];
extern const Command string_commands[], hash_commands[], set_commands[], list_commands[],
    zset_commands[], pubsub_commands[];
extern const Command greeting_commands[], client_commands[], info_commands[],
    command_info_commands[], replication_commands[];

/* Every command but the subcommands, in alphabetical order, ending in NULL. */
const Command *const *command_list(void);
/* In any case. NULL if there is none. */
const Command *command_find(Str name);
const Command *command_find_sub(const Command *command, Str name);
/* The command or subcommand that these words begin with. */
const Command *command_of_words(const Str *words, size_t count);
/* As errors and COMMAND spell it: "xgroup|create". The caller frees it. */
char *command_redis_name(const Command *command);
char *command_arity_error(const Command *command);

/* The handler for any HELP subcommand. */
void command_help(Call *call);
