/* The rules that confine a student's process, in the form in which the kernel takes them. A process
 * can only impose them on itself, which an adapter does before it reads the student's code. */
#pragma once

#include "base/str.h"

typedef struct {
    int files;           /* a Landlock ruleset: some folders can be read, and nothing else */
    GString *host_calls; /* a seccomp program: computing, reading files, and forking */
    GString *life_calls; /* one to add after a fork, which takes away what only the host needs */
} OsSandbox;

/* The system's libraries can be read besides `readable`. Returns NULL, or else the name of what
 * this kernel lacks; then `files` is -1 and the programs are empty. */
const char *os_sandbox_make(OsSandbox *sandbox, char **readable);
void os_sandbox_clear(OsSandbox *sandbox);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OsSandbox, os_sandbox_clear)
