/* The usual slips of people who are new to Lua or to Redis, and what to tell them. */
#pragma once

#include "base/str.h"

/* Advice for this error message on this line of code, or NULL. */
const char *slips_advice(const char *message, Str line);
