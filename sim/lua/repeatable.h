/* What stock Lua leaves to chance, pinned down: the seed of its string hash, the pivot of
 * table.sort, and all that goes by an address. The linker hands three of Lua's own calls to this
 * file (--wrap).
 *
 * Lua hashes a key that is a table or a function by its address, and tostring shows that. An
 * address in the arena is the same in every process. A bare C function is not in the arena, so none
 * may be within a script's reach: each is replaced by a closure, which is. */
#pragma once

#include <lua.h>

/* Does that for the functions in the table on top of the stack. */
void repeatable_place_functions(lua_State *L);

/* Does it for those that are in no library, and makes table.sort a stable merge sort. */
void repeatable_install(lua_State *L);
