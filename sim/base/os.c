#include "base/os.h"

#include <arpa/inet.h>
#include <errno.h>
#include <glib-unix.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/limits.h"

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

bool os_errors_are_terminal(void) {
    return isatty(STDERR_FILENO);
}

size_t os_terminal_columns(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) return 0;
    return size.ws_col ? size.ws_col : SIZE_MAX;
}

#define REGION_SPACING (UINT64_C(1) << 32)

uint32_t os_region_place(const void *address) {
    return (uint32_t)((uintptr_t)address % REGION_SPACING);
}

void *os_region_new(size_t bytes, G_GNUC_UNUSED size_t most_bytes) {
    static uint64_t next;
    enum { PLACES = 1 << 15 }; /* as many as a 47-bit address space has */
    for (int tries = 0; tries < PLACES; tries++) {
        void *wanted = (void *)(uintptr_t)((next++ % PLACES + 1) * REGION_SPACING);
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

static void die_with(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(EXIT_FAILURE);
}

int os_child_start(void (*work)(void *context), void *context) {
    pid_t parent = getpid(), child = fork();
    if (child != 0) return MAX(child, 0);
    die_with(parent);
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

/* Tasks. Each leaves its result in a file in memory, so that the parent need not read meanwhile. */

static sigset_t child_ended, mask_before_tasks;

void os_tasks_begin(void) {
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, &mask_before_tasks);
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, there would be no status to wait for */
}

void os_tasks_end(void) {
    sigprocmask(SIG_SETMASK, &mask_before_tasks, NULL);
}

void os_tasks_wait(int ms) {
    sigtimedwait(&child_ended, NULL, &(struct timespec){ms / 1000, ms % 1000 * MILLION});
}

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

size_t os_task_memory(const OsTask *task) {
    return memory_of(task ? task->pid : getpid()).resident_bytes;
}

/* Actors reserve far more addresses than they touch, so RLIMIT_AS cannot be the memory limit. It
 * only stops what would be too quick for the parent to see. */
static void limit_this_task(unsigned cpu_s) {
    rlim_t addresses = memory_of(getpid()).mapped_bytes + 16384 * MIB;
    setrlimit(RLIMIT_AS, &(struct rlimit){addresses, addresses});
    setrlimit(RLIMIT_CPU, &(struct rlimit){cpu_s, cpu_s + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

bool os_task_start(OsTask *task, unsigned cpu_s, void (*work)(void *context, GString *result),
                   void *context) {
    int file = memfd_create("result", 0);
    if (file < 0) return false;
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        die_with(parent);
        limit_this_task(cpu_s);
        GString *result = g_string_new(NULL);
        work(context, result);
        bool written = write(file, result->str, result->len) == (ssize_t)result->len;
        _exit(written ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (child < 0) close(file);
    if (child > 0) *task = (OsTask){child, file};
    return child > 0;
}

static OsEnding ending_of(int status, int file, GString *result) {
    if (WIFSIGNALED(status))
        return (OsEnding){WTERMSIG(status) == SIGXCPU ? OS_OVER_CPU : OS_SIGNALLED,
                          WTERMSIG(status)};
    if (WEXITSTATUS(status) != EXIT_SUCCESS) return (OsEnding){OS_EXITED, WEXITSTATUS(status)};
    g_string_set_size(result, (size_t)lseek(file, 0, SEEK_END));
    bool is_whole = pread(file, result->str, result->len, 0) == (ssize_t)result->len;
    return (OsEnding){is_whole ? OS_DONE : OS_UNREADABLE, 0};
}

OsEnding os_task_poll(const OsTask *task, GString *result) {
    int status;
    if (waitpid(task->pid, &status, WNOHANG) != task->pid) return (OsEnding){OS_RUNNING, 0};
    OsEnding ending = ending_of(status, task->result_file, result);
    close(task->result_file);
    return ending;
}

void os_task_kill(const OsTask *task) {
    kill(task->pid, SIGKILL);
}

/* Sockets. */

size_t os_allow_descriptors(size_t wanted) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t allowed = MIN(limit.rlim_max, wanted);
    limit.rlim_cur = MAX(limit.rlim_cur, allowed);
    setrlimit(RLIMIT_NOFILE, &limit);
    return allowed;
}

int os_listen(const char *host, uint16_t *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = inet_addr(host)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0) return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(listener, (struct sockaddr *)&address, size) || listen(listener, SOMAXCONN) ||
        getsockname(listener, (struct sockaddr *)&address, &size)) {
        close(listener);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

int os_accept(int listener, char **peer) {
    struct sockaddr_in address = {0};
    int socket = accept4(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address},
                         SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) return -1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    *peer = g_strdup_printf("%s:%u", inet_ntoa(address.sin_addr), ntohs(address.sin_port));
    return socket;
}

void os_close(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}

static ptrdiff_t bytes_moved(ssize_t result) {
    if (result >= 0) return result;
    return errno == EAGAIN || errno == EINTR ? OS_TRY_LATER : OS_BROKEN;
}

ptrdiff_t os_send(int socket, Str bytes) {
    return bytes_moved(send(socket, bytes.data, bytes.length, MSG_NOSIGNAL));
}

ptrdiff_t os_receive(int socket, char *room, size_t room_bytes) {
    return bytes_moved(recv(socket, room, room_bytes, 0));
}

int os_socket_set_new(void) {
    return epoll_create1(EPOLL_CLOEXEC);
}

bool os_socket_set_watch(int set, int socket, bool is_new, unsigned wanted, void *subject) {
    struct epoll_event event = {.events = (wanted & OS_READABLE ? EPOLLIN : 0) |
                                          (wanted & OS_WRITABLE ? EPOLLOUT : 0),
                                .data.ptr = subject};
    return epoll_ctl(set, is_new ? EPOLL_CTL_ADD : EPOLL_CTL_MOD, socket, &event) == 0;
}

int os_socket_set_ready(int set, OsReady ready[OS_MOST_READY]) {
    struct epoll_event events[OS_MOST_READY];
    int count = epoll_wait(set, events, OS_MOST_READY, 0);
    for (int i = 0; i < count; i++)
        ready[i] = (OsReady){events[i].data.ptr, events[i].events != EPOLLOUT};
    return MAX(count, 0);
}
