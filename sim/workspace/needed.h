/* Which of a lab's files its students need. They are found by what the lab uses, never by ruling
 * out names, so a backup or a note in its folder cannot be among them. */
#pragma once

#include "lab/lab.h"

/* Their names, lab.lua first. It plays the lab, so an error in the lab is found here. */
char **needed_files(const Lab *lab, GError **error);

/* The verdict that these need: a short search, which is enough to set every actor going. */
enum { NEEDED_SCHEDULES = 100 };
