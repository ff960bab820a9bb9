/* What a student's Python process may read, and which system calls it may make. The adapter imposes
 * these rules on itself (adapter/confine.py) before it reads the student's code. */
#pragma once

#include "base/str.h"

typedef struct {
    int files;           /* a Landlock ruleset: some folders can be read, and nothing else */
    GString *host_calls; /* a seccomp program: computing, reading files, and forking */
    GString *life_calls; /* one to add after a fork, which takes away what only the host needs */
} Confinement;

/* The system's libraries can be read besides `readable`. Returns NULL, or else the name of what
 * this kernel lacks; then `files` is -1 and the programs are empty. */
const char *confinement_make(Confinement *confinement, char **readable);
void confinement_clear(Confinement *confinement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Confinement, confinement_clear)
