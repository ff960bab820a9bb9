/* sim.say(sentence, places): base/say.h, for a lab or a script. It always returns English, and
 * leaves the translation in base/phrasebook.h. */
#pragma once

#include "lua/stack.h"

int sim_say(lua_State *L);
