/* What stock Lua leaves to chance, pinned down: the seed of its string hash, the addresses that
 * tostring shows, and the pivot of table.sort. The first two are hooked by the linker (--wrap). */
#pragma once

#include <lua.h>

/* table.sort as a stable merge sort. */
int repeatable_sort(lua_State *L);
