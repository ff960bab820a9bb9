#include "command/waiting/alarms.h"

static bool rings_first(const void *first, const void *second) {
    const Line *a = first, *b = second;
    return a->alarm_ms != b->alarm_ms ? a->alarm_ms < b->alarm_ms : str_compare(a->key, b->key) < 0;
}

void alarms_init(Waiters *waiters) {
    waiters->alarms = waiters->repeating_alarms = (Heap){.is_before = rings_first};
}

void alarms_clear(Waiters *waiters) {
    heap_clear(&waiters->alarms);
    heap_clear(&waiters->repeating_alarms);
}

static void move_alarm(Waiters *waiters, Line *line, int64_t alarm_ms, int64_t period_ms) {
    if (line->alarm_ms != NEVER)
        heap_remove(line->period_ms ? &waiters->repeating_alarms : &waiters->alarms, line);
    line->alarm_ms = alarm_ms;
    line->period_ms = period_ms;
    if (alarm_ms != NEVER)
        heap_add(period_ms ? &waiters->repeating_alarms : &waiters->alarms, line);
}

void alarm_set(Waiters *waiters, Line *line, int64_t ring_ms, bool in_vain) {
    waiters->may_repeat &= in_vain;
    if (ring_ms < line->alarm_ms) move_alarm(waiters, line, ring_ms, 0);
}

void alarm_cancel(Waiters *waiters, Line *line) {
    move_alarm(waiters, line, NEVER, 0);
}

Line *alarms_next(const Waiters *waiters) {
    return heap_first(&waiters->alarms);
}

void alarm_before_tries(Waiters *waiters, const Line *line) {
    waiters->may_repeat = line->alarm_ms == NEVER;
}

void alarm_after_tries(Waiters *waiters, Line *line, int64_t now_ms) {
    if (waiters->may_repeat && line->alarm_ms != NEVER)
        move_alarm(waiters, line, line->alarm_ms, line->alarm_ms - now_ms);
}

void alarms_stop_repeating(Waiters *waiters) {
    waiters->may_repeat = false;
    for (Line *line; (line = heap_first(&waiters->repeating_alarms));)
        move_alarm(waiters, line, line->alarm_ms, 0);
}

Line *alarms_next_repeating(Waiters *waiters, int64_t until_ms) {
    for (Line *line;
         (line = heap_first(&waiters->repeating_alarms)) && line->alarm_ms <= until_ms;) {
        g_assert(line->period_ms > 0);
        int64_t last_ms = until_ms - (until_ms - line->alarm_ms) % line->period_ms;
        if (last_ms == line->alarm_ms) return line;
        move_alarm(waiters, line, last_ms, line->period_ms);
    }
    return NULL;
}
