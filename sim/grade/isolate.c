/* A pool of processes. This one only waits, and meanwhile watches how much memory they hold. */
#include "grade/isolate.h"

#include <errno.h>

#include "base/os.h"
#include "base/parallel.h"

enum { WATCH_EVERY_MS = 50 };

typedef struct {
    const Tasks *tasks;
    size_t task;
    OsTask process;
    bool is_busy, over_memory;
} Worker;

static void work(void *context, GString *result) {
    const Worker *worker = context;
    parallel_keep_to_one_core();
    worker->tasks->work(worker->tasks->context, worker->task, result);
}

static bool start(const Tasks *tasks, Worker *worker, size_t task) {
    *worker = (Worker){.tasks = tasks, .task = task};
    return worker->is_busy = os_task_start(&worker->process, tasks->cpu_s, work, worker);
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

/* Whether the worker has just finished. */
static bool watch(Worker *worker, size_t most_bytes) {
    g_autoptr(GString) result = g_string_new(NULL);
    OsEnding ending = os_task_poll(&worker->process, result);
    if (ending.kind != OS_RUNNING) {
        worker->is_busy = false;
        Ending told = worker->over_memory ? ENDED_OVER_MEMORY : explain(ending, result);
        worker->tasks->done(worker->tasks->context, worker->task, told, str_of_buffer(result));
    } else if (os_task_memory(&worker->process) > most_bytes) {
        worker->over_memory = true;
        os_task_kill(&worker->process);
    }
    return !worker->is_busy;
}

bool isolate_run(const Tasks *tasks, GError **error) {
    os_tasks_begin();
    g_autofree Worker *workers = g_new0(Worker, tasks->at_once);
    size_t started = 0, running = 0;
    int cause = 0;
    while (!cause && (started < tasks->count || running)) {
        /* A worker inherits what this process holds; only what it adds is its own. */
        size_t most_bytes = tasks->memory_bytes + os_task_memory(NULL);
        for (Worker *worker = workers; worker < workers + tasks->at_once; worker++) {
            if (worker->is_busy && watch(worker, most_bytes)) running--;
            if (worker->is_busy || started == tasks->count) continue;
            if (start(tasks, worker, started))
                started++, running++;
            else if (worker == workers + tasks->at_once - 1 && !running)
                cause = errno; /* while others run, it is tried again */
        }
        if (running) os_tasks_wait(WATCH_EVERY_MS);
    }
    os_tasks_end();
    return !cause || fail_with(error, STATUS_BROKEN, "No process could be started: {cause}.",
                               PLACE(cause, g_strerror(cause)));
}
