/* What goes into the append-only file. A command that wrote is logged as it was sent, and is
 * replayed with the clock as it stood. One that must not be sets `logged`, and logs its effects
 * instead. */
#pragma once

#include "command/state.h"

static inline bool call_is_logged(const Call *call) {
    return call->server->storage.append && call->server->config.append_only;
}

/* Logs an effect, as a command that is replayed at the time of the restart. */
void call_log(Call *call, const Str *words, size_t count);
/* A handler needs this only for a command that changed no data, but that a replay needs. */
void call_log_as_sent(Call *call);
