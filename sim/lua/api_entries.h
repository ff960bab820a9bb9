/* redis.entries and the other readers of replies, so that nobody has to write reply[1][2][1][2]. */
#pragma once

#include <lua.h>

void api_open_entries(lua_State *L);
