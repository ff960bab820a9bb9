/* What goes into the append-only file, and to the replica. A command that wrote is logged as it was
 * sent, and is replayed with the clock as it stood. One that must not be sets `logged`, and logs
 * its effects instead.
 *
 * A command in another database than 0 has SELECT and the number in front of its own words.
 *
 * Each moves the server's offset on. A client remembers the offset of its own last write, and that
 * is what WAIT waits for. */
#pragma once

#include "command/state.h"

static inline bool call_is_logged(const Call *call) {
    return call->server->keeps_log;
}

/* Logs an effect, as a command that is replayed with the clock of the replay. */
void call_log(Call *call, const Str *words, size_t count);
/* A handler needs this only for a command that changed no data, but that a replay needs. */
void call_log_as_sent(Call *call);
/* For a CONFIG SET. A replay needs it, but it is no write, and moves no offset. */
void call_log_setting(Call *call);
/* For a PUBLISH, which goes to the replica and not to the disk. */
void call_log_message(Call *call);
