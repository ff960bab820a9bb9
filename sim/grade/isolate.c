/* A pool of forked processes. Each leaves its result in a file in memory, so that the parent only
 * waits, and meanwhile watches how much memory they hold. */
#include "grade/isolate.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/parallel.h"

/* Actors reserve far more addresses than they touch, so RLIMIT_AS cannot be the memory limit. It
 * only stops what would be too quick for the parent to see. */
#define ADDRESS_BYTES (16384 * MIB)
#define WATCH_EVERY_NS 50000000

typedef struct {
    pid_t pid; /* 0 when free */
    int result_fd;
    size_t task;
    bool over_memory;
} Worker;

typedef struct {
    size_t mapped_bytes, resident_bytes;
} Memory;

static Memory memory_of(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
    g_autofree char *pages = NULL;
    if (!g_file_get_contents(path, &pages, NULL, NULL)) return (Memory){0};
    char *rest;
    size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE), mapped = strtoul(pages, &rest, 10);
    return (Memory){mapped * page_bytes, strtoul(rest, NULL, 10) * page_bytes};
}

static void limit(int resource, rlim_t soft, rlim_t hard) {
    setrlimit((__rlimit_resource_t)resource, &(struct rlimit){soft, hard});
}

G_NORETURN static void be_worker(const Tasks *tasks, const Worker *worker, pid_t parent) {
    parallel_join(parent);
    rlim_t addresses = memory_of(getpid()).mapped_bytes + ADDRESS_BYTES;
    limit(RLIMIT_AS, addresses, addresses);
    limit(RLIMIT_CPU, tasks->cpu_s, tasks->cpu_s + 1);
    limit(RLIMIT_CORE, 0, 0);

    GString *result = g_string_new(NULL);
    tasks->work(tasks->context, worker->task, result);
    bool written = write(worker->result_fd, result->str, result->len) == (ssize_t)result->len;
    _exit(written ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool start(const Tasks *tasks, Worker *worker, size_t task) {
    Worker started = {.task = task, .result_fd = memfd_create("result", 0)};
    if (started.result_fd < 0) return false;
    pid_t parent = getpid();
    started.pid = fork();
    if (started.pid == 0) be_worker(tasks, &started, parent);
    if (started.pid > 0)
        *worker = started;
    else
        close(started.result_fd);
    return started.pid > 0;
}

static void finish(const Tasks *tasks, Worker *worker, int status) {
    g_autoptr(GString) result = g_string_new(NULL);
    Ending ending = ENDED_OTHERWISE;
    if (worker->over_memory) {
        ending = ENDED_OVER_MEMORY;
    } else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
        ending = ENDED_OVER_CPU;
    } else if (WIFSIGNALED(status)) {
        say_to(result, "The checker ended with signal {number} ({name}).",
               PLACE(number, WTERMSIG(status)), PLACE(name, g_strsignal(WTERMSIG(status))));
    } else if (WEXITSTATUS(status) != EXIT_SUCCESS) {
        say_to(result, "The checker ended with exit status {status}.",
               PLACE(status, WEXITSTATUS(status)));
    } else {
        g_string_set_size(result, (size_t)lseek(worker->result_fd, 0, SEEK_END));
        if (pread(worker->result_fd, result->str, result->len, 0) == (ssize_t)result->len)
            ending = ENDED_NORMALLY;
        else
            say_to(g_string_truncate(result, 0), "The checker's result could not be read.");
    }
    close(worker->result_fd);
    worker->pid = 0;
    tasks->done(tasks->context, worker->task, ending, str_of_buffer(result));
}

/* Whether the worker has just finished. */
static bool watch(const Tasks *tasks, Worker *worker) {
    int status;
    if (waitpid(worker->pid, &status, WNOHANG) == worker->pid) {
        finish(tasks, worker, status);
        return true;
    }
    if (memory_of(worker->pid).resident_bytes > tasks->memory_bytes) {
        worker->over_memory = true;
        kill(worker->pid, SIGKILL);
    }
    return false;
}

bool isolate_run(const Tasks *tasks, GError **error) {
    sigset_t child_ended, before;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, &before);
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, there would be no status to wait for */

    /* A worker inherits what this process holds; only what it adds is its own. */
    Tasks own = *tasks;
    g_autofree Worker *workers = g_new0(Worker, tasks->at_once);
    size_t started = 0, running = 0;
    int cause = 0;
    while (!cause && (started < tasks->count || running)) {
        own.memory_bytes = tasks->memory_bytes + memory_of(getpid()).resident_bytes;
        for (Worker *worker = workers; worker < workers + tasks->at_once; worker++) {
            if (worker->pid && watch(&own, worker)) running--;
            if (worker->pid || started == tasks->count) continue;
            if (start(tasks, worker, started))
                started++, running++;
            else if (worker == workers + tasks->at_once - 1 && !running)
                cause = errno; /* while others run, it is tried again */
        }
        if (running) sigtimedwait(&child_ended, NULL, &(struct timespec){0, WATCH_EVERY_NS});
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return !cause || fail_with(error, STATUS_BROKEN, "No process could be started: {cause}.",
                               PLACE(cause, g_strerror(cause)));
}
