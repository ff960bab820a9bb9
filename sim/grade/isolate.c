/* A pool of processes. This one only waits, and meanwhile watches how much memory they hold. */
#include "grade/isolate.h"

#include <errno.h>

#include "base/limits.h"
#include "base/os.h"
#include "base/parallel.h"

enum { WATCH_EVERY_MS = 50 };

/* Room for one process at a time. */
typedef struct {
    const Tasks *tasks;
    size_t task;
    OsTask process;
    bool is_busy, over_memory;
} Slot;

static void work(void *context, GString *result) {
    const Slot *slot = context;
    parallel_keep_to_one_core();
    slot->tasks->work(slot->tasks->context, slot->task, result);
}

static bool start(const Tasks *tasks, Slot *slot, size_t task) {
    *slot = (Slot){.tasks = tasks, .task = task};
    /* Actors reserve far more addresses than they touch, so a limit on addresses cannot be the
     * memory limit. It only stops what would be too quick for `watch` to see. */
    OsTaskLimits limits = {tasks->cpu_s, .address_bytes = 16384 * MIB};
    return slot->is_busy = os_task_start(&slot->process, limits, work, slot);
}

static Ending explain(OsEnding ending, GString *result) {
    if (ending.kind == OS_DONE) return ENDED_NORMALLY;
    if (ending.kind == OS_OVER_CPU) return ENDED_OVER_CPU;
    g_string_truncate(result, 0);
    if (ending.kind == OS_SIGNALLED)
        say_to(result, "The checker ended with signal {number} ({name}).",
               PLACE(number, ending.number), PLACE(name, g_strsignal(ending.number)));
    else if (ending.kind == OS_EXITED)
        say_to(result, "The checker ended with exit status {status}.",
               PLACE(status, ending.number));
    else
        say_to(result, "The checker's result could not be read.");
    return ENDED_OTHERWISE;
}

/* Whether its task has just ended. */
static bool watch(Slot *slot, size_t most_bytes) {
    g_autoptr(GString) result = g_string_new(NULL);
    OsEnding ending = os_task_poll(&slot->process, result);
    if (ending.kind != OS_RUNNING) {
        slot->is_busy = false;
        Ending told = slot->over_memory ? ENDED_OVER_MEMORY : explain(ending, result);
        slot->tasks->done(slot->tasks->context, slot->task, told, str_of_buffer(result));
    } else if (os_task_memory(&slot->process) > most_bytes) {
        slot->over_memory = true;
        os_task_kill(&slot->process);
    }
    return !slot->is_busy;
}

bool isolate_run(const Tasks *tasks, GError **error) {
    os_tasks_begin();
    g_autofree Slot *slots = g_new0(Slot, tasks->at_once);
    size_t started = 0, running = 0;
    int cause = 0;
    while (!cause && (started < tasks->count || running)) {
        /* A task inherits what this process holds; only what it adds is its own. */
        size_t most_bytes = tasks->memory_bytes + os_task_memory(NULL);
        for (Slot *slot = slots; slot < slots + tasks->at_once; slot++) {
            if (slot->is_busy && watch(slot, most_bytes)) running--;
            if (slot->is_busy || started == tasks->count) continue;
            if (start(tasks, slot, started))
                started++, running++;
            else if (slot == slots + tasks->at_once - 1 && !running)
                cause = errno; /* while others run, it is tried again */
        }
        if (running) os_tasks_wait(WATCH_EVERY_MS);
    }
    os_tasks_end();
    return !cause || fail_with(error, STATUS_BROKEN, "No process could be started: {cause}.",
                               PLACE(cause, g_strerror(cause)));
}
