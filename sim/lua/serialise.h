/* Lua values as bytes: the only way from one actor's state into another's. */
#pragma once

#include <jansson.h>

#include "lua/program.h"

/* Appends the values from `first` to the top of the stack. They must be plain data: a function, or
 * more than LIMIT_SERVICE_BYTES, is a Lua error. Metatables are left behind. */
void serialise_data(lua_State *L, int first, GString *bytes);

/* The same for a function and its arguments, as fork() would: with copies of all that they can
 * reach, the file's own globals included. Only a state of the same program can unpack it. */
void serialise_fork(lua_State *L, int first, GString *bytes);

/* Pushes the values, and returns how many there are. */
int deserialise(lua_State *L, Str bytes);

/* For a program in another language, whose values come and go as a JSON list. A table with the keys
 * 1 to n is a list there. The first is false if the values nest too deeply. */
bool serialise_json(const json_t *values, GString *bytes);
void deserialise_json(Str bytes, GString *json);
