/* The part of Lua's standard library that an actor gets: nothing that reaches outside its state,
 * runs code behind the scheduler's back, or differs from run to run. */
#pragma once

#include "lua/program.h"

void sandbox_open(lua_State *L);
