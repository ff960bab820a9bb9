/* All that the simulator needs from the operating system, beyond standard C and GLib. Each function
 * is a few system calls: what to do with them is for its caller to decide.
 *
 * There is one file for each system: os_linux.c, and web/engine/os.c for a browser. No other file
 * includes a system header. Where a system lacks something, the function says what it may answer
 * instead. One that fails sets errno. */
#pragma once

#include <stdio.h>

#include "base/str.h"

/* ---- Files ----------------------------------------------------------------------------------- */

typedef struct {
    enum { OS_FILE_OTHER, OS_FILE_ORDINARY, OS_FILE_FOLDER, OS_FILE_LINK } kind;
    uint64_t size_bytes;
    uint64_t written_us;    /* since 1970 */
    uint64_t device, inode; /* together they tell one file from every other */
} OsFile;

/* These leave `file` as it is if they fail. The first follows a link; the second describes it. */
bool os_file_describe(const char *path, OsFile *file);
bool os_file_describe_link(const char *path, OsFile *file);

/* The path with no link, "." or ".." in it, for the caller to free. NULL if nothing is there. */
char *os_real_path(const char *path);
/* A number that changes whenever the file is written or replaced; 0 if there is no such file. */
uint64_t os_file_stamp(const char *path);

/* Makes a file to write, under a free name that it puts in place of the path's XXXXXX. */
FILE *os_file_create_unique(char *path);
/* Gives a file a second name, but never one that is taken. False if it cannot. */
bool os_link(const char *file, const char *name);
/* Makes a symbolic link at `path`. */
bool os_symlink(const char *target, const char *path);
/* The two names trade places at one instant. Some file systems cannot do that. */
bool os_exchange(const char *a, const char *b);
/* Removes a file, or a folder with all that is in it. It follows no link. */
bool os_remove_tree(const char *path);

bool os_folder_is_writable(const char *folder);
/* Waits until no other process holds the folder's lock; a file system without locks goes without.
 * Returns a descriptor, which os_close unlocks, or -1. */
int os_folder_lock(const char *folder);

/* Closes a descriptor of any kind. -1 is none. */
void os_close(int descriptor);

/* ---- The terminal ---------------------------------------------------------------------------- */

bool os_input_is_terminal(void);
bool os_output_is_terminal(void);
bool os_errors_are_terminal(void);
/* 0 if the output is not a terminal, and SIZE_MAX if that does not know its width. */
size_t os_terminal_columns(void);
/* 0 if the output is not a terminal, or that does not know. */
size_t os_terminal_lines(void);

/* Waits up to `ms` for a key, which needs no Enter and is not shown. 0 if none came, as is always
 * so when the input is not a terminal. The terminal is left as it was found. */
char os_wait_for_key(int ms);

/* ---- Memory ---------------------------------------------------------------------------------- */

/* A region is zeroed memory that can grow in place up to `most_bytes`, which is at most 4 GiB. NULL
 * if there is no room. */
void *os_region_new(size_t bytes, size_t most_bytes);
/* How far into its region an address is. Lua hashes the low 32 bits of an address, so either those
 * are this number, as on Linux, or the build has Lua hash this instead. */
uint32_t os_region_place(const void *address);
/* False if it cannot grow. Shrinking gives the memory back to the system. */
bool os_region_resize(void *region, size_t old_bytes, size_t new_bytes);
void os_region_free(void *region, size_t bytes);

/* Zeroed memory that a process shares with the children that it starts afterwards. */
void *os_shared_new(size_t bytes);
void os_shared_free(void *memory, size_t bytes);

/* ---- This process ---------------------------------------------------------------------------- */

/* The running program's own file, for the caller to free. NULL if it is not known. */
char *os_program_path(void);
/* The os_file_stamp of the file that it was started from, even if another has that name by now. */
uint64_t os_program_stamp(void);
int os_process_id(void);
/* Ends this process with no clean-up, after writing the text to the standard error. */
_Noreturn void os_exit_now(int status, const char *text);
/* Runs another program in this one's place. It returns only if it cannot, with errno set. */
void os_become(char **command);

/* ---- Signals and the CPU timer --------------------------------------------------------------- */

/* From now on Ctrl-C does not end the process, and only makes a read from the terminal fail. */
void os_survive_interrupts(void);
/* Has GLib's main loop call this on Ctrl-C, or when the process is asked to end. */
void os_on_stop_request(int (*call)(void *context), void *context);

/* Between these two, every signal that can wait does. They do not nest. */
void os_signals_hold(void);
void os_signals_release(void);

enum { OS_TICK_MS = 100 };

/* From now on, interrupts the calling thread with `tick` whenever the process has computed for
 * OS_TICK_MS. That is a signal handler: it may set flags, or call os_exit_now. Calling this again
 * is cheap. A system with no such timer does nothing. */
void os_tick_on_cpu_time(void (*tick)(void));

/* ---- Other processes ------------------------------------------------------------------------- */

/* How many cores this process may use. With 1, no child is ever asked for. */
size_t os_cores(void);
/* Calls `work` in a copy of this process, which ends when that returns or when this process dies.
 * Returns a number for os_child_wait, or 0 if no child could be started. */
int os_child_start(void (*work)(void *context), void *context);
void os_child_wait(int child);

/* Starts a program with just that environment, in a session of its own. Its descriptor 3 is
 * `socket`, and it has no others but the standard error. The result is as os_child_start's. */
int os_program_start(char **arguments, char **environment, int socket);

/* How long that process has computed; 0 if it is not known. */
int64_t os_cpu_time_us(int process);

/* Processes that take turns are quicker on one core than when each must wake another. This holds
 * the caller and that process to the caller's core, until the caller is let go. */
void os_share_core_with(int process);
void os_leave_core(void);

/* ---- Tasks: processes under limits, which leave a result ------------------------------------- */

typedef struct {
    unsigned cpu_s;
    uint64_t address_bytes; /* how many it may reserve beyond those that it inherits */
} OsTaskLimits;

typedef struct {
    int pid, result_file;
} OsTask;

typedef struct {
    enum { OS_RUNNING, OS_DONE, OS_OVER_CPU, OS_SIGNALLED, OS_EXITED, OS_UNREADABLE } kind;
    int number; /* of the signal, or the exit status */
} OsEnding;

/* Brackets the use of tasks, so that os_tasks_wait misses no ending. */
void os_tasks_begin(void);
void os_tasks_end(void);
/* Returns when some task has ended, or after `ms`. */
void os_tasks_wait(int ms);

/* Calls `work` in a copy of this process, which dies with it. False if it cannot. */
bool os_task_start(OsTask *task, OsTaskLimits limits, void (*work)(void *context, GString *result),
                   void *context);
/* Once it has ended the task is gone. With OS_DONE, `result` has what it wrote. */
OsEnding os_task_poll(const OsTask *task, GString *result);
void os_task_kill(const OsTask *task);
/* How much memory it holds; with NULL, this process. */
size_t os_task_memory(const OsTask *task);

/* ---- Sockets --------------------------------------------------------------------------------- */

/* Asks for room for this many open files and sockets, and returns how many it got. */
size_t os_allow_descriptors(size_t wanted);
/* A TCP socket, or -1. Port 0 becomes a free one. It never waits, nor do those it accepts. */
int os_listen(const char *host, uint16_t *port);
/* The caller frees *peer, which is "host:port". */
int os_accept(int listener, char **peer);
/* Two sockets that are joined to each other. Receiving from the first waits up to `wait_ms`. */
bool os_socket_pair(int ends[2], int wait_ms);

/* Besides how many bytes were moved, these return one of the two below. Sending never waits.
 * Receiving 0 is the end. */
enum { OS_BROKEN = -1, OS_TRY_LATER = -2 };
ptrdiff_t os_send(int socket, Str bytes);
ptrdiff_t os_receive(int socket, char *room, size_t room_bytes);

/* Waits until all the bytes are sent, and with them a descriptor unless that is -1. A few bytes
 * arrive in one piece even if several processes share the socket. */
bool os_send_with_descriptor(int socket, Str bytes, int descriptor);

enum { OS_READABLE = 1 /* or closed */, OS_WRITABLE = 2 };
/* Waits up to `ms` for the socket to be either, and returns which, or 0 if the time ran out. */
unsigned os_socket_wait(int socket, int ms);

/* A set of sockets. It is a descriptor, which can be read whenever one of them is ready. */
enum { OS_MOST_READY = 256 };
typedef struct {
    void *subject;
    bool is_readable; /* or closed */
} OsReady;

int os_socket_set_new(void);
/* Says what to wait for. Closing a socket takes it out of the set. */
bool os_socket_set_watch(int set, int socket, bool is_new, unsigned wanted, void *subject);
/* How many are ready now. */
int os_socket_set_ready(int set, OsReady ready[OS_MOST_READY]);

/* ---- Confinement ----------------------------------------------------------------------------- */

/* A process can only confine itself. These put the rules in the form in which the kernel takes
 * them, to be handed to that process. */

/* A Landlock ruleset under which those files and folders can be read, and no others. It is a
 * descriptor, or -1 if this kernel has no Landlock. */
int os_file_ruleset_new(const char *const *readable);

typedef enum {
    OS_CALL_ALLOWED,
    OS_CALL_FORBIDDEN,      /* it fails with EPERM */
    OS_CALL_UNKNOWN,        /* with ENOSYS */
    OS_CALL_NOT_A_TERMINAL, /* with ENOTTY */
} OsCallAnswer;

typedef struct {
    const char *calls; /* their names, with spaces between. This machine need not have them all */
    OsCallAnswer answer;
    enum {
        OS_ALWAYS,
        OS_IF_OPENING_TO_READ, /* for openat */
        OS_IF_ABOUT_FLAGS,     /* for fcntl: F_GETFD, F_SETFD and F_GETFL */
        OS_IF_NOT_A_THREAD,    /* for clone */
    } when;
} OsCallRule;

/* Appends a seccomp program, in which a call that no rule covers gets `otherwise`. The rules end
 * with one that has no calls. False if this kernel has no seccomp. */
bool os_call_filter_compile(const OsCallRule *rules, OsCallAnswer otherwise, GString *program);
