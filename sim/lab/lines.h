/* Where in lab.lua a table's field was written. A table has no line numbers, so to place an error
 * the lab is loaded once more, and watched line by line as it builds its tables. */
#pragma once

#include <lua.h>

#include "base/source.h"

/* Calls the compiled lab.lua on top of the stack, as lua_call(L, 0, 1) would, and watches it. */
void lines_call_watched(lua_State *L);

/* The line of a field of the table at this index, whose key is on top of the stack; for a field
 * that is not there, the table's own. 0 if the lab was not watched. */
int lines_find(lua_State *L, const Source *source, int table);
