/* Signs of life during a long request. A browser has no signals, so the linker has the explorer and
 * the watchdog call this file, which ticks for the watchdog and tells the page how far it is. */
#include "base/os.h"
#include "explore/explorer.h"
#include "web/engine/host.h"
#include "web/engine/request.h"

/* A longer gap than this many ticks is more likely a sleeping laptop than work. */
enum { NOTES_PER_LOOK = 16, MOST_TICKS_AT_ONCE = 5 };

static void (*on_tick)(void);
static double ticked_ms, schedules;

void pulse_set_tick(void (*tick)(void)) {
    on_tick = tick;
}

void pulse_begin_request(void) {
    ticked_ms = host_now();
    schedules = 0;
}

static void look_at_clock(void) {
    double now_ms = host_now();
    int ticks = (int)MIN((now_ms - ticked_ms) / OS_TICK_MS, MOST_TICKS_AT_ONCE);
    if (ticks == 0) return;
    ticked_ms = now_ms;
    host_progress(schedules);
    while (on_tick && ticks-- > 0) on_tick();
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */

void __real_watchdog_note_progress(int64_t instructions);
Run *__real_explorer_try(Explorer *explorer, const Schedule *schedule, Way way);

void __wrap_watchdog_note_progress(int64_t instructions) {
    static unsigned notes;
    __real_watchdog_note_progress(instructions);
    if (++notes % NOTES_PER_LOOK == 0) look_at_clock();
}

Run *__wrap_explorer_try(Explorer *explorer, const Schedule *schedule, Way way) {
    schedules++;
    return __real_explorer_try(explorer, schedule, way);
}

/* NOLINTEND(bugprone-reserved-identifier) */
