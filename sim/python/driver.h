/* Python as a driver of the world. The student's file runs in a real Python, with the real
 * redis-py, over an adapter (adapter/) that replaces its sockets, clock and threads.
 *
 * To read this folder, begin with docs/adapters.md, then driver.c, worker.c and channel.c. */
#pragma once

#include "lua/guest.h"

extern const Language python_language;
