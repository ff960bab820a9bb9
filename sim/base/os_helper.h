/* Another program that works for this one, and the channels to it and to its children. Only
 * sim/python/ needs this, so a build that leaves that out needs no os_helper.c. */
#pragma once

#include "base/os.h"
#include "base/str.h"

/* A channel is one end of a stream of bytes that runs both ways. */
bool os_channel_pair(int ends[2]);

/* Starts a program with just that environment, in a session of its own. Its descriptor 3 is the
 * other end of *channel, and it has no others but the standard error. Returns 0 on failure. */
int os_helper_start(char **arguments, char **environment, int *channel);

/* Sends all the bytes, and with them a descriptor unless that is -1. A few bytes arrive in one
 * piece even if several processes share the channel. */
bool os_channel_send(int channel, Str bytes, int descriptor);

enum { OS_QUIET_MS = 100 };
typedef enum { OS_HEARD, OS_QUIET, OS_CLOSED } OsHearing;

/* Sends what it can of `unsent`, and waits up to OS_QUIET_MS for bytes to append to `heard`. */
OsHearing os_channel_trade(int channel, Str *unsent, GString *heard);

/* How long that process has computed; 0 if it is not known. */
int64_t os_cpu_time_us(int process);

/* Processes that take turns are quicker on one core than when each must wake another. This holds
 * the caller and that process to the caller's core, until the caller is let go. */
void os_share_core_with(int process);
void os_leave_core(void);
