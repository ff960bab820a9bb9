/* A value as `print` shows it. */
#pragma once

#include "lua/vm.h"

/* Like luaL_tolstring, but a table without __tostring is written out as Lua would read it:
 * { "a", "b", count = 2 }. Its list comes first and its other keys are sorted, so equal tables look
 * the same. The work counts against the program's budgets. */
void inspect_push(lua_State *L, int index);
