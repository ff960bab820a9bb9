/* MONITOR: a client that is sent a line for each command that anyone runs. */
#pragma once

#include "command/state.h"

void monitor_show(Client *sender, const Command *command, const Str *words, size_t count);
bool monitor_is(const Client *client);
void monitor_forget(Client *client);
