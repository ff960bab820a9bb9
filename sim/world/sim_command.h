/* SIM: the command that is addressed to the world, not to Redis. */
#pragma once

#include "world/world.h"

/* Appends the reply to the actor's inbox, ahead of anything that the command makes it receive. */
void sim_command(Link *link, const Str *words, size_t count);
