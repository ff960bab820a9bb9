/* The one limit that is timed: a last resort for work that no budget counts, such as an endless
 * loop in a lab's own code. What it stops gets no verdict, since another machine might have
 * finished.
 *
 * It goes by the process's own CPU time, and starts from nothing in each run. It fires once counted
 * work has moved at under a hundredth of the usual pace for LIMIT_STUCK_CPU_MS. It never interrupts
 * anything: it asks, and the run stops at its next Lua instruction. If none comes by
 * LIMIT_HUNG_CPU_MS, the whole process exits with a message. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    void (*ask_to_stop)(void *context); /* called from a signal handler */
    void *context;
    const volatile int64_t
        *other_work; /* a count of instructions that nobody notes here; or NULL */
} Watched;

/* Watches this from now on, or nothing if it is NULL. Returns what it watched until now. */
const Watched *watchdog_watch(const Watched *watched);

/* Counted work was done, worth so many instructions. */
void watchdog_note_progress(int64_t instructions);
bool watchdog_has_fired(void);
