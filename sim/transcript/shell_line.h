/* A line of a shell session, as tutorials paste it: "$ redis-cli -3 XLEN jobs". */
#pragma once

#include "base/str.h"

typedef enum {
    SHELL_NOT,     /* no shell's line at all */
    SHELL_OTHER,   /* some other program, such as redis-server */
    SHELL_SESSION, /* redis-cli with no command: prompts follow */
    SHELL_COMMAND, /* redis-cli sends one command, and ends */
} ShellKind;

typedef struct {
    ShellKind kind;
    bool resp3;
    const char *problem; /* why a SHELL_COMMAND cannot be sent, or NULL */
} ShellLine;

/* The line has no blanks at its ends. `command`, unless NULL, is set to the command of a
 * SHELL_COMMAND, with the shell's quoting turned into redis-cli's. */
ShellLine shell_line_read(Str line, GString *command);
