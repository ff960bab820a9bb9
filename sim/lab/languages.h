/* The languages, besides Lua, in which a code lab can be answered. */
#pragma once

#include "lua/guest.h"

/* Ends in NULL. */
extern const Language *const languages[];

/* The language of a file with that name, or NULL. */
const Language *language_of(const char *path);
