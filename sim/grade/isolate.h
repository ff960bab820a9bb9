/* Running tasks each in a process of its own, several at a time. The engine bounds a student's code
 * itself, repeatably; these limits are the backstop. None is on wall time, so load changes nothing.
 */
#pragma once

#include "base/status.h"
#include "base/str.h"

typedef enum {
    ENDED_NORMALLY,
    ENDED_OVER_CPU,
    ENDED_OVER_MEMORY,
    ENDED_OTHERWISE, /* it crashed, or someone else killed it */
} Ending;

typedef struct {
    size_t count, at_once;
    unsigned cpu_s;
    size_t memory_bytes;
    /* In the task's process: appends its result. */
    void (*work)(void *context, size_t task, GString *result);
    /* In this process, in any order. With ENDED_OTHERWISE, `result` is a sentence on how it ended.
     */
    void (*done)(void *context, size_t task, Ending ending, Str result);
    void *context;
} Tasks;

/* Fails only if no process can be started. If this process dies, so do the tasks'. */
bool isolate_run(const Tasks *tasks, GError **error);
