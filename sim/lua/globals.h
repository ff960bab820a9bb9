/* Reading a global that its file never assigns is nearly always a typing mistake, so it is an
 * error. One that the file does assign may be read first, as in `count = (count or 0) + 1`. */
#pragma once

#include <lua.h>

/* Installs that rule. The names in the list, which ends in NULL, read as nil all the same. */
void globals_guard(lua_State *L, const char *const *allowed);
