/* Where faults can go. A run shows what the student's actors did; each thing they did is a place
 * for each fault that the lab allows there. */
#pragma once

#include "lab/run.h"

/* The Faults that can be added to the run's schedule, after step `after` and before the calm. Of
 * polls that find nothing, only the first few after anything happens are places: the rest repeat
 * them. */
GArray *placement_list(const Lab *lab, const Schedule *schedule, const Run *run, size_t after);

/* One of those, chosen by a draw. False if there is none. */
bool placement_draw(const Lab *lab, const Schedule *schedule, const Run *run, size_t after,
                    uint64_t drawn, Fault *fault);
