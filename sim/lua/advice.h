/* The usual mistakes of people who are new to Lua or to Redis, and what to tell them. They are
 * known by Lua's and Redis's own messages. Ours carry their advice with them: see
 * raise_with_advice. */
#pragma once

#include "base/str.h"

/* Advice for this error message on this line of code, or NULL. */
const char *advice_for_error(const char *message, Str line);
