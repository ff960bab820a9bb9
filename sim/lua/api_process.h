/* What any actor may ask about itself and do with its own time: print, math.random, sim.sleep ...
 */
#pragma once

#include <lua.h>

void api_open_process(lua_State *L);
