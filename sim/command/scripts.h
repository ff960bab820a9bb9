/* EVAL and EVALSHA, as the rest of the server sees them. */
#pragma once

#include "command/command.h"

/* Whether the command runs a script whose first line says that it might add
 * data: "#!lua", with neither `no-writes` nor `allow-oom`. */
bool script_would_grow(const Server *server, const Command *command, const Str *words);
