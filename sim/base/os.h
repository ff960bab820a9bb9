/* All that the simulator needs from the operating system. os.c is written for Linux; a build for
 * another system, or for WebAssembly, replaces that file. Where a system lacks something, each
 * function says what it may answer instead. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
/* 0 if the output is not a terminal, and SIZE_MAX if that does not know its width. */
size_t os_terminal_columns(void);

/* Memory. */

/* A region is zeroed memory that starts at a multiple of this, and can grow in place up to it. */
#define OS_REGION_SPACING (UINT64_C(1) << 32)

/* NULL if there is no room. */
void *os_region_new(size_t bytes);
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
/* Has a child that was started otherwise die with its parent. */
void os_die_with(int parent);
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
