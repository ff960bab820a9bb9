/* Reading the table that lab.lua returns. What is read goes straight into the Lab, which owns it
 * even if an error cuts the reading short. */
#pragma once

#include <lua.h>

/* A Lua C function whose argument is the Lab to fill in. */
int declare_lab(lua_State *L);
