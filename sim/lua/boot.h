/* Getting a Lua state in which a program is ready to start. */
#pragma once

#include "lua/stage.h"

/* A fresh state, which the stage gives back when it is freed. A syntax error stops the stage. */
Vm *program_take(Program *program, Stage *stage);
