/* INFO's counts of commands and of errors. They are kept only from statistics_start on. */
#pragma once

#include "command/state.h"

void statistics_start(Server *server);
void statistics_free(Statistics *statistics);

/* How many errors have been counted. */
uint64_t statistics_errors(const Server *server);
/* Counts an error reply by its first word. */
void statistics_count_error(Server *server, Str error);
/* A command ran. */
void statistics_count_call(Server *server, const Command *command, bool failed);
/* One was refused before it ran. It is NULL if there is no such command. */
void statistics_count_refusal(Server *server, const Command *command, Str error);

/* Sections of INFO. */
void statistics_describe_commands(GString *out, const Server *server);
void statistics_describe_errors(GString *out, const Server *server);

/* CONFIG RESETSTAT. */
void statistics_reset(Call *call);
