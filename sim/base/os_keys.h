/* Single keys from the terminal. Only `check --watch` needs this part of the operating system. */
#pragma once

/* Waits up to `ms` for a key, which needs no Enter and is not shown. 0 if none came, as is always
 * so when the input is not a terminal. The terminal is left as it was found. */
char os_wait_for_key(int ms);
