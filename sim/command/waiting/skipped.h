/* A try that gets nothing may still do something: XREADGROUP marks its consumer as seen. For the
 * tries that a batch skips (waiting/line.h), that is made up later, just before anyone could
 * notice. Only the last of them matters. */
#pragma once

#include "command/waiting/records.h"

/* The batch's first member has just been tried in vain, and the others were not tried. */
void skipped_note(Server *server, Batch *batch);
/* Makes up every try that was skipped. */
void skipped_make_up(Waiters *waiters);
/* The same, when consumers may be about to go. */
void skipped_before_consumers_go(Waiters *waiters);
/* Makes up the try of one waiter, which is about to leave its batch. */
void skipped_before_leaving(Waiters *waiters, const Waiter *waiter);
