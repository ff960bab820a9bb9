#pragma once

#include "command/state.h"

/* The Replication section of INFO. */
void replication_describe(GString *out, const Server *server);
