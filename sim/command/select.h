/* Opening the databases (command/databases.h) when a command first names one above 0. */
#pragma once

#include "command/databases.h"

/* Makes them all, unless they exist. */
void databases_open(Server *server);
void databases_free(Server *server);

/* Word `index` as a database's number, which is then open. As in call.h, it replies any error. */
bool call_database(Call *call, size_t index, unsigned *number);
