/* Single keys from the terminal, and its height. Only `check` needs this part of the operating
 * system. */
#pragma once

#include <stddef.h>

/* 0 if the output is not a terminal, or that does not know. */
size_t os_terminal_lines(void);

/* Waits up to `ms` for a key, which needs no Enter and is not shown. 0 if none came, as is always
 * so when the input is not a terminal. The terminal is left as it was found. */
char os_wait_for_key(int ms);
