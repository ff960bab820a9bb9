#include "base/os_helper.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

bool os_channel_pair(int ends[2]) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    struct timeval quiet = {.tv_usec = OS_QUIET_MS * 1000L};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &quiet, sizeof quiet);
    return true;
}

static void leave_the_terminal(G_GNUC_UNUSED void *nothing) {
    setsid();
}

int os_helper_start(char **arguments, char **environment, int *channel) {
    int ends[2];
    GPid helper = 0;
    if (!os_channel_pair(ends)) return 0;
    bool started = g_spawn_async_with_pipes_and_fds(
        "/", (const char *const *)arguments, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, leave_the_terminal, NULL, -1, -1,
        -1, &ends[1], (int[]){3}, 1, &helper, NULL, NULL, NULL, NULL);
    close(ends[1]);
    if (!started) close(ends[0]);
    *channel = started ? ends[0] : -1;
    return started ? helper : 0;
}

bool os_channel_send(int channel, Str bytes, int descriptor) {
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
        ssize_t sent = sendmsg(channel, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR) continue;
        if (sent < 0) return false;
        bytes = (Str){bytes.data + sent, bytes.length - (size_t)sent};
        descriptor = -1;
    }
    return true;
}

OsHearing os_channel_trade(int channel, Str *unsent, GString *heard) {
    enum { MOST_AT_ONCE = 16384 };
    while (unsent->length) {
        ssize_t sent = send(channel, unsent->data, unsent->length, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN) break; /* its last words may still be there to read */
        if (sent > 0) *unsent = (Str){unsent->data + sent, unsent->length - (size_t)sent};
        if (!unsent->length) break;
        struct pollfd watched = {channel, POLLIN | POLLOUT, 0};
        if (poll(&watched, 1, OS_QUIET_MS) == 0) return OS_QUIET;
        if (watched.revents & ~POLLOUT) break;
    }
    size_t before = heard->len;
    char *room = buffer_extend(heard, MOST_AT_ONCE);
    ssize_t got;
    do got = recv(channel, room, MOST_AT_ONCE, 0);
    while (got < 0 && errno == EINTR);
    heard->len = before + (size_t)MAX(got, 0);
    return got > 0 ? OS_HEARD : got < 0 && errno == EAGAIN ? OS_QUIET : OS_CLOSED;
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
