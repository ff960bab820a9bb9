/* redis.call and redis.pcall: Lua values to the words of a command, and its reply to Lua values. */
#pragma once

#include "base/words.h"
#include "lua/vm.h"

void api_open_redis(lua_State *L);

/* The arguments, as the words of a command. They last as long as the arguments do. */
void api_read_words(lua_State *L, Words *words);
/* One whole reply as a Lua value, as in Redis's own scripting. */
void api_push_reply(lua_State *L, Str reply);
