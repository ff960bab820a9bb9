/* MULTI, EXEC and WATCH, as the rest of the server sees them. */
#pragma once

#include "command/call.h"

void transaction_queue(Client *client, const Command *command, const Str *words, size_t count);
/* Answers a command that cannot be run, which dooms an open transaction. It is NULL if unknown. */
void transaction_refuse(Client *client, const Command *command, const char *error);
/* Forgets what is queued and what is watched. */
void transaction_end(Client *client);
/* Whether the command is an EXEC that would run one that might add data. */
bool transaction_would_grow(const Client *client, const Command *command);
