/* The calls with which a lab asks what has happened: sim.events and its like. */
#pragma once

#include <lua.h>

void api_open_events(lua_State *L);
