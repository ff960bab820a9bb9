/* base/os.h on Linux, in the same sections. */
#include "base/os.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib-unix.h>
#include <linux/landlock.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <seccomp.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"

/* ---- Files ----------------------------------------------------------------------------------- */

static bool describe(const char *path, int flags, OsFile *file) {
    struct stat facts;
    if (fstatat(AT_FDCWD, path, &facts, flags) != 0) return false;
    *file = (OsFile){.kind = S_ISREG(facts.st_mode)   ? OS_FILE_ORDINARY
                             : S_ISDIR(facts.st_mode) ? OS_FILE_FOLDER
                             : S_ISLNK(facts.st_mode) ? OS_FILE_LINK
                                                      : OS_FILE_OTHER,
                     .size_bytes = (uint64_t)facts.st_size,
                     .written_us =
                         (uint64_t)(facts.st_mtim.tv_sec * MILLION + facts.st_mtim.tv_nsec / 1000),
                     .device = facts.st_dev,
                     .inode = facts.st_ino};
    return true;
}

bool os_file_describe(const char *path, OsFile *file) {
    return describe(path, 0, file);
}

bool os_file_describe_link(const char *path, OsFile *file) {
    return describe(path, AT_SYMLINK_NOFOLLOW, file);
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

FILE *os_file_create_unique(char *path) {
    int descriptor = g_mkstemp_full(path, O_WRONLY, 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

bool os_link(const char *file, const char *name) {
    return link(file, name) == 0;
}

bool os_symlink(const char *target, const char *path) {
    return symlink(target, path) == 0;
}

bool os_exchange(const char *a, const char *b) {
    return renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0;
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *facts,
                      G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    return remove(path);
}

bool os_remove_tree(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    return nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}

bool os_folder_is_writable(const char *folder) {
    return access(folder, W_OK | X_OK) == 0;
}

int os_folder_lock(const char *folder) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0) flock(lock, LOCK_EX);
    return lock;
}

void os_close(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}

/* ---- The terminal ---------------------------------------------------------------------------- */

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

size_t os_terminal_lines(void) {
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_row : 0;
}

char os_wait_for_key(int ms) {
    struct termios usual;
    pid_t foreground = tcgetpgrp(STDIN_FILENO);
    if (tcgetattr(STDIN_FILENO, &usual) != 0 || (foreground > 0 && foreground != getpgrp())) {
        poll(NULL, 0, ms);
        return 0;
    }
    /* Ctrl-C, Ctrl-Z and kill take effect once the terminal has been put back. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    struct termios raw = usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    char keys[16] = {0}; /* an arrow key is several bytes, and only its first is reported */
    if (poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, ms) > 0 &&
        read(STDIN_FILENO, keys, sizeof keys) <= 0)
        poll(NULL, 0, ms);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return keys[0];
}

/* ---- Memory ---------------------------------------------------------------------------------- */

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

/* ---- This process ---------------------------------------------------------------------------- */

#define OWN_PROGRAM "/proc/self/exe"

char *os_program_path(void) {
    return g_file_read_link(OWN_PROGRAM, NULL);
}

uint64_t os_program_stamp(void) {
    return os_file_stamp(OWN_PROGRAM);
}

int os_process_id(void) {
    return (int)getpid();
}

void os_exit_now(int status, const char *text) {
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, strlen(text));
    _exit(status);
}

void os_become(char **command) {
    execv(command[0], command);
}

/* ---- Signals and the CPU timer --------------------------------------------------------------- */

static void do_nothing(G_GNUC_UNUSED int signal) {}

void os_survive_interrupts(void) {
    sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

void os_on_stop_request(int (*call)(void *context), void *context) {
    g_unix_signal_add(SIGINT, call, context);
    g_unix_signal_add(SIGTERM, call, context);
}

static sigset_t blocked_before;

void os_signals_hold(void) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &blocked_before);
}

void os_signals_release(void) {
    sigprocmask(SIG_SETMASK, &blocked_before, NULL);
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

/* ---- Other processes ------------------------------------------------------------------------- */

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

static void leave_the_terminal(G_GNUC_UNUSED void *nothing) {
    setsid();
}

int os_program_start(char **arguments, char **environment, int socket) {
    GPid child = 0;
    bool started = g_spawn_async_with_pipes_and_fds(
        "/", (const char *const *)arguments, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, leave_the_terminal, NULL, -1, -1,
        -1, &socket, (int[]){3}, 1, &child, NULL, NULL, NULL, NULL);
    return started ? child : 0;
}

int64_t os_cpu_time_us(int process) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
    return (int64_t)used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

static bool is_held_to_core;
static cpu_set_t usual_cores;

void os_share_core_with(int process) {
    int number = sched_getcpu();
    if (number < 0 || number >= CPU_SETSIZE) return;
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)number, &core);
    if (!is_held_to_core)
        is_held_to_core = sched_getaffinity(0, sizeof usual_cores, &usual_cores) == 0 &&
                          sched_setaffinity(0, sizeof core, &core) == 0;
    if (is_held_to_core) sched_setaffinity(process, sizeof core, &core);
}

void os_leave_core(void) {
    if (is_held_to_core) sched_setaffinity(0, sizeof usual_cores, &usual_cores);
    is_held_to_core = false;
}

/* ---- Tasks ----------------------------------------------------------------------------------- */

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

static void limit_this_task(OsTaskLimits limits) {
    rlim_t addresses = memory_of(getpid()).mapped_bytes + limits.address_bytes;
    setrlimit(RLIMIT_AS, &(struct rlimit){addresses, addresses});
    setrlimit(RLIMIT_CPU, &(struct rlimit){limits.cpu_s, limits.cpu_s + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

/* The result goes to a file in memory, so that the parent need not read meanwhile. */
bool os_task_start(OsTask *task, OsTaskLimits limits, void (*work)(void *context, GString *result),
                   void *context) {
    int file = memfd_create("result", 0);
    if (file < 0) return false;
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        die_with(parent);
        limit_this_task(limits);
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

/* ---- Sockets --------------------------------------------------------------------------------- */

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

bool os_socket_pair(int ends[2], int wait_ms) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    struct timeval wait = {wait_ms / 1000, wait_ms % 1000 * 1000L};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof wait);
    return true;
}

static ptrdiff_t bytes_moved(ssize_t result) {
    if (result >= 0) return result;
    return errno == EAGAIN ? OS_TRY_LATER : OS_BROKEN;
}

ptrdiff_t os_send(int socket, Str bytes) {
    return bytes_moved(send(socket, bytes.data, bytes.length, MSG_NOSIGNAL | MSG_DONTWAIT));
}

ptrdiff_t os_receive(int socket, char *room, size_t room_bytes) {
    ssize_t got;
    do got = recv(socket, room, room_bytes, 0);
    while (got < 0 && errno == EINTR);
    return bytes_moved(got);
}

bool os_send_with_descriptor(int socket, Str bytes, int descriptor) {
    union {
        struct cmsghdr head;
        char room[CMSG_SPACE(sizeof descriptor)];
    } control;
    memset(&control, 0, sizeof control);
    control.head = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof descriptor), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.head), &descriptor, sizeof descriptor);
    while (bytes.length) {
        struct msghdr message = {.msg_iov = &(struct iovec){(char *)bytes.data, bytes.length},
                                 .msg_iovlen = 1,
                                 .msg_control = descriptor < 0 ? NULL : &control,
                                 .msg_controllen = descriptor < 0 ? 0 : sizeof control};
        ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return false;
        bytes = (Str){bytes.data + sent, bytes.length - (size_t)sent};
        descriptor = -1;
    }
    return true;
}

unsigned os_socket_wait(int socket, int ms) {
    struct pollfd watched = {socket, POLLIN | POLLOUT, 0};
    while (poll(&watched, 1, ms) < 0 && errno == EINTR) continue;
    return (watched.revents & ~POLLOUT ? OS_READABLE : 0U) |
           (watched.revents & POLLOUT ? OS_WRITABLE : 0U);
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

/* ---- Confinement ----------------------------------------------------------------------------- */

static void allow_reading(int ruleset, const char *path) {
    struct landlock_path_beneath_attr rule = {.allowed_access = LANDLOCK_ACCESS_FS_READ_FILE,
                                              .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) return;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) rule.allowed_access |= LANDLOCK_ACCESS_FS_READ_DIR;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* It covers the rights of Landlock's first version. Truncating came later, and is left to seccomp.
 */
int os_file_ruleset_new(const char *const *readable) {
    struct landlock_ruleset_attr handled = {.handled_access_fs =
                                                (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (ruleset < 0) return -1;
    for (; *readable; readable++) allow_reading(ruleset, *readable);
    return ruleset;
}

static const uint32_t seccomp_actions[] = {[OS_CALL_ALLOWED] = SCMP_ACT_ALLOW,
                                           [OS_CALL_FORBIDDEN] = SCMP_ACT_ERRNO(EPERM),
                                           [OS_CALL_UNKNOWN] = SCMP_ACT_ERRNO(ENOSYS),
                                           [OS_CALL_NOT_A_TERMINAL] = SCMP_ACT_ERRNO(ENOTTY)};

static bool add_call(scmp_filter_ctx filter, const OsCallRule *rule, int call) {
    const uint32_t action = seccomp_actions[rule->answer];
    const scmp_datum_t writes = O_ACCMODE | O_CREAT | O_TRUNC;
    switch (rule->when) {
    case OS_ALWAYS: return !seccomp_rule_add(filter, action, call, 0);
    case OS_IF_OPENING_TO_READ:
        return !seccomp_rule_add(filter, action, call, 1,
                                 SCMP_A2(SCMP_CMP_MASKED_EQ, writes, O_RDONLY));
    case OS_IF_ABOUT_FLAGS:
        return !seccomp_rule_add(filter, action, call, 1, SCMP_A1(SCMP_CMP_EQ, F_GETFD, 0)) &&
               !seccomp_rule_add(filter, action, call, 1, SCMP_A1(SCMP_CMP_EQ, F_SETFD, 0)) &&
               !seccomp_rule_add(filter, action, call, 1, SCMP_A1(SCMP_CMP_EQ, F_GETFL, 0));
    case OS_IF_NOT_A_THREAD:
        return !seccomp_rule_add(filter, action, call, 1,
                                 SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0));
    }
    return false;
}

static bool add_rules(scmp_filter_ctx filter, const OsCallRule *rules) {
    for (const OsCallRule *rule = rules; rule->calls; rule++) {
        g_auto(GStrv) names = g_strsplit(rule->calls, " ", -1);
        for (char **name = names; *name; name++) {
            int call = seccomp_syscall_resolve_name(*name); /* below 0 if there is none such */
            if (call >= 0 && !add_call(filter, rule, call)) return false;
        }
    }
    return true;
}

/* A kernel that has filters complains of the missing program, and any other of the mode. */
static bool has_call_filters(void) {
    return prctl(PR_SET_SECCOMP, 2, NULL, 0, 0) < 0 && errno == EFAULT;
}

bool os_call_filter_compile(const OsCallRule *rules, OsCallAnswer otherwise, GString *program) {
    if (!has_call_filters()) return false;
    scmp_filter_ctx filter = seccomp_init(seccomp_actions[otherwise]);
    int file = memfd_create("filter", MFD_CLOEXEC);
    bool made =
        filter && file >= 0 && add_rules(filter, rules) && seccomp_export_bpf(filter, file) == 0;
    size_t length = made ? (size_t)lseek(file, 0, SEEK_END) : 0;
    made = made && pread(file, buffer_extend(program, length), length, 0) == (ssize_t)length;
    if (file >= 0) close(file);
    seccomp_release(filter);
    return made;
}
