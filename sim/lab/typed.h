/* A type lab: the answer is a transcript. */
#pragma once

#include "lab/run.h"

/* Ends the lab's own actors, and plays the student's commands on what they have set up. */
bool typed_play(const Playing *playing);
