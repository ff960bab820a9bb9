/* What Lua code can call, and all that C needs in order to add to it. docs/lua.md is the reference.
 *
 * To read this folder, begin with api_redis.c and process.c, which make Lua a driver of the world.
 * stage.h and budget.h end a run that goes wrong. arena.h and repeatable.h make each run repeat. */
#pragma once

#include "lua/api_redis.h"
#include "lua/api_scenario.h"
#include "lua/boot.h"
#include "lua/process.h"
#include "lua/service.h"
#include "world/service.h"

/* The file as a program that can call what its role allows. The source stays the caller's. */
Program *api_new_program(const Source *source, Role role);
