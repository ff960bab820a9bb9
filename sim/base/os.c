#include "base/os.h"

#include <errno.h>
#include <glib-unix.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/str.h"

char *os_program_path(void) {
    return g_file_read_link("/proc/self/exe", NULL);
}

char *os_real_path(const char *path) {
    return realpath(path, NULL);
}

uint64_t os_file_stamp(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return 0;
    const int64_t stamp[] = {(int64_t)facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                             facts.st_ctim.tv_nsec};
    return str_hash((Str){(const char *)stamp, sizeof stamp}) | 1;
}

bool os_link(const char *file, const char *name) {
    return link(file, name) == 0;
}

bool os_input_is_terminal(void) {
    return isatty(STDIN_FILENO);
}

bool os_output_is_terminal(void) {
    return isatty(STDOUT_FILENO);
}

size_t os_terminal_columns(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return 0;
    return size.ws_col ? size.ws_col : SIZE_MAX;
}

void *os_region_new(size_t bytes) {
    static uint64_t next;
    enum { PLACES = 1 << 15 }; /* as many as a 47-bit address space has */
    for (int tries = 0; tries < PLACES; tries++) {
        void *wanted = (void *)(uintptr_t)((next++ % PLACES + 1) * OS_REGION_SPACING);
        void *got = mmap(wanted, bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (got == MAP_FAILED) break;
        if (got == wanted) return got;
        munmap(got, bytes);
    }
    return NULL;
}

bool os_region_resize(void *region, size_t old_bytes, size_t new_bytes) {
    return mremap(region, old_bytes, new_bytes, 0) != MAP_FAILED;
}

void os_region_free(void *region, size_t bytes) {
    munmap(region, bytes);
}

void *os_shared_new(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_assert(memory != MAP_FAILED);
    return memory;
}

void os_shared_free(void *memory, size_t bytes) {
    munmap(memory, bytes);
}

size_t os_cores(void) {
    static size_t count;
    cpu_set_t cores;
    if (!count)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    return count;
}

void os_die_with(int parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
}

int os_child_start(void (*work)(void *context), void *context) {
    pid_t parent = getpid(), child = fork();
    if (child != 0) return MAX(child, 0);
    os_die_with(parent);
    work(context);
    _exit(EXIT_SUCCESS);
}

void os_child_wait(int child) {
    while (child && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}

void os_exit_now(int status, const char *text) {
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, strlen(text));
    _exit(status);
}

void os_become(char **command) {
    execv(command[0], command);
}

static void do_nothing(G_GNUC_UNUSED int signal) {}

void os_survive_interrupts(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

void os_on_stop_request(int (*call)(void *context), void *context) {
    g_unix_signal_add(SIGINT, call, context);
    g_unix_signal_add(SIGTERM, call, context);
}

static struct {
    void (*tick)(void); /* NULL while the timer is off */
    pthread_t thread;
} cpu_timer;

static void on_timer_signal(G_GNUC_UNUSED int signal) {
    if (pthread_equal(pthread_self(), cpu_timer.thread)) cpu_timer.tick();
}

/* A forked child does not inherit the timer. */
static void forget_timer(void) {
    cpu_timer.tick = NULL;
}

void os_tick_on_cpu_time(void (*tick)(void)) {
    if (cpu_timer.tick) return;
    cpu_timer.tick = tick;
    cpu_timer.thread = pthread_self();
    pthread_atfork(NULL, NULL, forget_timer);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_timer_signal, .sa_flags = SA_RESTART},
              NULL);
    struct timeval period = {.tv_usec = OS_TICK_MS * 1000L};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}
