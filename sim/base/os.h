/* What the simulator needs from the operating system; os_*.h add what only one part of it needs.
 * os.c is written for Linux; a build for another system, or for WebAssembly, replaces that file.
 * Where a system lacks something, each function says what it may answer instead. */
#pragma once

#include "base/str.h"

/* Paths. */

/* The running program's own file, for the caller to free. NULL if it is not known. */
char *os_program_path(void);

/* The path with no link, "." or ".." in it, for the caller to free. NULL if nothing is there. */
char *os_real_path(const char *path);
/* A number that changes whenever the file is written or replaced; 0 if there is no such file. */
uint64_t os_file_stamp(const char *path);
/* Gives a file a second name, but never one that is taken. False if it cannot. */
bool os_link(const char *file, const char *name);

/* The terminal. */

bool os_input_is_terminal(void);
bool os_output_is_terminal(void);
bool os_errors_are_terminal(void); /* only `grade` asks */
/* 0 if the output is not a terminal, and SIZE_MAX if that does not know its width. */
size_t os_terminal_columns(void);

/* Memory. */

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

/* Processes. */

/* How many cores this process may use. With 1, no child is ever asked for. */
size_t os_cores(void);
/* Calls `work` in a copy of this process, which ends when that returns or when this process dies.
 * Returns a number for os_child_wait, or 0 if no child could be started. */
int os_child_start(void (*work)(void *context), void *context);
void os_child_wait(int child);
/* Ends this process with no clean-up, after writing the text to the standard error. */
_Noreturn void os_exit_now(int status, const char *text);
/* Runs another program in this one's place. It returns only if it cannot, with errno set. */
void os_become(char **command);

/* Signals. */

/* From now on Ctrl-C does not end the process, and only makes a read from the terminal fail. */
void os_survive_interrupts(void);
/* Has GLib's main loop call this on Ctrl-C, or when the process is asked to end. */
void os_on_stop_request(int (*call)(void *context), void *context);

/* The CPU timer. */

enum { OS_TICK_MS = 100 };

/* From now on, interrupts the calling thread with `tick` whenever the process has computed for
 * OS_TICK_MS. That is a signal handler: it may set flags, or call os_exit_now. Calling this again
 * is cheap. A system with no such timer does nothing. */
void os_tick_on_cpu_time(void (*tick)(void));

/* Only `grade` needs these: processes under limits, which leave a result. */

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

/* Calls `work` in a copy of this process, which dies with it. False, with errno set, if it cannot.
 */
bool os_task_start(OsTask *task, unsigned cpu_s, void (*work)(void *context, GString *result),
                   void *context);
/* Once it has ended the task is gone. With OS_DONE, `result` has what it wrote. */
OsEnding os_task_poll(const OsTask *task, GString *result);
void os_task_kill(const OsTask *task);
/* How much memory it holds; with NULL, this process. */
size_t os_task_memory(const OsTask *task);

/* Only `serve` needs these: TCP sockets, which never block. A failure is -1 or false, with errno.
 */

/* Asks for room for this many open files and sockets, and returns how many it got. */
size_t os_allow_descriptors(size_t wanted);
/* Port 0 becomes a free one. */
int os_listen(const char *host, uint16_t *port);
/* The caller frees *peer, which is "host:port". */
int os_accept(int listener, char **peer);
void os_close(int descriptor);

/* Besides how many bytes were moved, these return one of the two below. Receiving 0 is the end. */
enum { OS_BROKEN = -1, OS_TRY_LATER = -2 };
ptrdiff_t os_send(int socket, Str bytes);
ptrdiff_t os_receive(int socket, char *room, size_t room_bytes);

/* A set of sockets. It is a descriptor, which can be read whenever one of them is ready. */
enum { OS_READABLE = 1, OS_WRITABLE = 2, OS_MOST_READY = 256 };
typedef struct {
    void *subject;
    bool is_readable; /* or closed */
} OsReady;

int os_socket_set_new(void);
/* Says what to wait for. Closing a socket takes it out of the set. */
bool os_socket_set_watch(int set, int socket, bool is_new, unsigned wanted, void *subject);
/* How many are ready now. */
int os_socket_set_ready(int set, OsReady ready[OS_MOST_READY]);
