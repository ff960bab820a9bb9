/* Words for a step that is not a command: a start, an end, a fault or a service call. The step
 * itself holds only kinds and numbers. This is in lab/ because a lab's events have a `text` too. */
#pragma once

#include "world/trace.h"

/* What happened, without saying to whom: "is paused for 5s". A note, a print, an effect and an
 * error have their own text. It may be empty, and it is not safe text. */
void step_append_text(GString *out, const Step *step);

/* The same as a sentence, with no full stop, in which the places {actor}, {call}, {text} and those
 * below are still to be filled in. */
const char *step_sentence(const Step *step);

/* The places that a step's own numbers and names fill. */
#define STEP_PLACES(step, action_name)                                                             \
    PLACE_DURATION(time, (step)->ms), PLACE(ms, (step)->ms), PLACE(action, action_name),           \
        PLACE(writes, (step)->lost_writes)

/* step->text alone. A lab's own words come in the reader's language. */
void step_append_own_text(GString *out, const Step *step);
