#include "lua/watchdog.h"

#include "base/limits.h"
#include "base/os.h"
#include "base/status.h"

enum {
    LEAST_PROGRESS = 100000, /* instructions in a tick */
    STUCK_TICKS = LIMIT_STUCK_CPU_MS / OS_TICK_MS,
    HUNG_TICKS = LIMIT_HUNG_CPU_MS / OS_TICK_MS,
};

static const Watched *volatile watched_now;
static volatile int64_t progress; /* since the last tick */
static volatile int64_t other_work_seen;
static volatile int slow_ticks;

static void tick(void) {
    const Watched *watched = watched_now;
    if (!watched) return;
    if (watched->other_work) {
        progress += MAX(0, *watched->other_work - other_work_seen);
        other_work_seen = *watched->other_work;
    }
    if (progress < LEAST_PROGRESS)
        slow_ticks++;
    else if (slow_ticks > 0)
        slow_ticks--;
    progress = 0;
    if (slow_ticks >= STUCK_TICKS) watched->ask_to_stop(watched->context);
    if (slow_ticks >= HUNG_TICKS)
        os_exit_now(STATUS_BROKEN,
                    SENTENCE("No verdict: one command or call computed for so long that streamlab "
                             "gave up. Does a command, or a transaction, walk a great deal of "
                             "data?\n"));
}

const Watched *watchdog_watch(const Watched *watched) {
    os_tick_on_cpu_time(tick);
    const Watched *before = watched_now;
    slow_ticks = 0;
    watched_now = watched;
    return before;
}

void watchdog_note_progress(int64_t instructions) {
    progress += instructions;
}

bool watchdog_has_fired(void) {
    return slow_ticks >= STUCK_TICKS;
}
