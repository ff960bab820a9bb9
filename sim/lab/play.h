/* One run of a lab: its play function, then its outcome and its checks. */
#pragma once

#include "lab/run.h"
#include "lua/api.h"

/* Plays the lab on the stage and, if that reaches its end, judges it. */
void play_lab(Playing *playing);

/* Calls a Lua C function, whose one argument is `context`, in the lab's state. */
void lab_call(Stage *stage, lua_CFunction function, void *context);
