/* The values that a schedule gives a lab's `run` table. They are plain data, kept as JSON so that a
 * replay token can carry them. */
#pragma once

#include <jansson.h>
#include <lua.h>

/* The Lua value at this index, or NULL if it is not plain data: a number, a string, a boolean, or a
 * list or a table of names that holds more of the same. */
json_t *values_from_lua(lua_State *L, int index);

void values_push(lua_State *L, const json_t *value);
