/* What a program's thread can wait for: time, or a command. (world/service.h has the third thing.)
 * Here a command takes its time, meets the faults that are anchored before, during and after it,
 * and is counted if it did nothing. That is so whatever the driver.
 *
 * A function that may wait returns true if the wait is over already. If it returns false, the
 * driver must leave that thread alone until the world calls its `resume`, which after a crash is
 * never. */
#pragma once

#include "world/world.h"

/* Waits for `ms`, and then for as long as the actor is held. */
bool thread_sleep(Thread *thread, int64_t ms);

/* Sends a command of at least one word, over a link on which no other is under way. The words must
 * last until it is over. */
bool thread_send(Thread *thread, Link *link, const Str *words, size_t count);

/* The reply, once the command is over. It lasts until the link's next command. It is empty if the
 * connection was lost: the command may or may not have been executed, and the next connects anew.
 */
Str link_take_reply(Link *link);

/* For the phases of an action: if the actor is held, waits until it is not. Otherwise true. */
static inline bool thread_pass(Thread *thread) {
    return !actor_is_held(thread->actor) || thread_sleep(thread, 0);
}
