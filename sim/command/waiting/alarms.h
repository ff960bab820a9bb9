/* A line's alarm has its waiters tried although the key has not changed: XREADGROUP CLAIM waits for
 * an entry to fall idle.
 *
 * With nothing pending, such a reader sets its alarm again and again, for ever. An alarm that
 * repeats in vain is no deadline, so the virtual clock can jump over any number of its rings. Only
 * the last of them is played, as the clock passes it. */
#pragma once

#include "command/waiting/records.h"

void alarms_init(Waiters *waiters);
void alarms_clear(Waiters *waiters);

/* Sets the alarm, unless it is set earlier already. `in_vain` is as for waiters_set_alarm. */
void alarm_set(Waiters *waiters, Line *line, int64_t ring_ms, bool in_vain);
void alarm_cancel(Waiters *waiters, Line *line);
/* The line whose alarm is the next deadline, or NULL. */
Line *alarms_next(const Waiters *waiters);

/* Before and after a line is tried, to find out whether its alarm repeats in vain. */
void alarm_before_tries(Waiters *waiters, const Line *line);
void alarm_after_tries(Waiters *waiters, Line *line, int64_t now_ms);
/* Data or waiters have changed, so any ring may get something: each is a deadline again. */
void alarms_stop_repeating(Waiters *waiters);
/* A line whose repeating alarm rings by this time, now set to its last ring by then; or NULL. */
Line *alarms_next_repeating(Waiters *waiters, int64_t until_ms);
