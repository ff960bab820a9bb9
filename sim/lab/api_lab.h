/* What a lab can do that a scenario cannot. docs/writing-a-lab.md is the reference. */
#pragma once

#include <lua.h>

void api_open_lab(lua_State *L);
