/* Services in Lua. world/service.h has their rules. A service runs in the lab's own state, on a
 * copy of its arguments. */
#pragma once

#include "lua/stage.h"

/* The student's side: a global function for each of these names. */
void api_open_services(lua_State *L, char **names);

/* The lab's side. Its services are the table in the registry under this key. */
#define SERVICES_KEY "services"
extern const luaL_Reg service_functions[]; /* sim.work, sim.fail, sim.reject */

/* Makes the stage's world a lab's, whose services run in a fresh state of that program. */
void stage_host_lab(Stage *stage, Program *lab);
