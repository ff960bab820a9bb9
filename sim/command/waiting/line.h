/* Who waits on which key, and in what order.
 *
 * Redis tries every waiter on a key each time the key changes. With ten thousand idle workers in a
 * group that is ten thousand tries for each entry, all but the first in vain. So here waiters that
 * ask for the same thing form a batch, and once its first gets nothing the rest are skipped. */
#pragma once

#include "command/waiting/records.h"

void lines_init(Waiters *waiters);
void lines_clear(Waiters *waiters);

/* The key's line; NULL if it has none. */
Line *line_find(const Waiters *waiters, Str key);
/* The same, made if need be. */
Line *line_for(Waiters *waiters, Str key);
void line_drop_if_unused(Waiters *waiters, Line *line);

/* Puts the waiter at the back of the line on each of its keys. */
void line_join(Waiters *waiters, Waiter *waiter, const Call *call, const Wait *wait);
void line_leave(Waiters *waiters, Waiter *waiter);

/* Going down a line, which is `waiters->line` meanwhile. `value` is what its key holds, or NULL. */
void line_begin(Waiters *waiters, Line *line);
/* The next that waits for such a value, or needs to hear that it is gone. NULL at the end. */
Waiter *line_next(Waiters *waiters, const Value *value);
/* That one was tried, and has blocked again. */
void line_keep(Waiters *waiters, const Waiter *waiter);
/* This may free the line. */
void line_end(Waiters *waiters, const Value *value);
