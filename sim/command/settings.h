/* CONFIG GET and CONFIG SET: the fields of command/config.h, by name and as text. */
#pragma once

#include "command/command.h"

void settings_get(Call *call);
void settings_set(Call *call);
