/* The host: one Python process for an answer. It loads redis-py, enters the sandbox and compiles
 * the student's files. After that it only forks, once for each life of a worker. */
#pragma once

#include "lua/guest.h"
#include "python/peer.h"

/* Names the Python to use. */
#define PYTHON_VARIABLE "STREAMLAB_PYTHON"
/* Set to 1, it lets a file run on a system that cannot confine it. */
#define TRUST_VARIABLE "STREAMLAB_TRUST_PYTHON"

typedef Peer Host;

/* Without Python, redis-py or a sandbox, the error is STATUS_USAGE and says what to do. */
Host *host_start(const Guest *guest, GError **error);
void host_stop(Host *host);

/* Copies of this process may call these two at the same time. */
Peer *host_fork(Host *host, GError **error);
/* Frees the life. */
void host_kill(Host *host, Peer *life);
