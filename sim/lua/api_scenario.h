/* What a scenario or a lab, but never a student's actor, may do to others: sim.spawn, sim.crash ...
 */
#pragma once

#include <lua.h>

#include "world/state.h"

void api_open_scenario(lua_State *L);

/* The argument is a name that no actor has yet. */
const char *api_check_new_name(lua_State *L, int index);
/* The argument is the name of an actor that runs a program. */
Actor *api_check_actor(lua_State *L, int index);
