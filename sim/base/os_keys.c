#include "base/os_keys.h"

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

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
