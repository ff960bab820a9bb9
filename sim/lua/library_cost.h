/* A call of Lua's own library is one instruction, however long it takes. Memory that it allocates
 * is charged anyway. Here the functions that can work long and allocate little pay for the rest,
 * before they start, so that a budget ends them at the same line on every machine. */
#pragma once

#include <lua.h>

/* Puts a paying function in the place of each of those. */
void library_cost_install(lua_State *L);
