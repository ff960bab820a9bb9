/* Blocked clients. When a key changes, its waiters are tried in the order they blocked; trying one
 * runs its whole command again, and that either replies or blocks once more.
 *
 * Those rules are in waiters.c. command/waiting/ keeps the order, and saves the tries that are sure
 * to get nothing. No reply can tell the difference. */
#pragma once

#include "command/state.h"
#include "command/wait.h"

/* For handlers. */

/* Blocks the client in place of a reply. A timeout answers a nil array or as `give_up` does, and
 * so does this inside a transaction, at once. */
void call_block(Call *call, const Wait *wait);
/* The key has something new for its waiters, or is gone. */
void waiters_signal(Server *server, Str key);
/* Signals the key once the time is past `at_ms`, unless its alarm is set earlier already.
 * `in_vain` says that the caller will then get nothing, unless some data has changed. */
void waiters_set_alarm(Server *server, Str key, int64_t at_ms, bool in_vain);
/* The key is being removed, and its alarm goes with it. */
void waiters_cancel_alarm(Server *server, Str key);
/* There is news for those who wait for no key. */
void waiters_signal_keyless(Server *server);
/* The client stops waiting, with the reply of a timeout. */
void waiters_time_out(Client *client);
/* Ends its wait with this error. */
void waiters_fail(Client *client, const char *error);
/* The client stops waiting, with no reply. */
void waiters_remove(Client *client);

/* For the server. */

/* As server_poll and server_next_deadline. */
Client *waiters_poll(Server *server);
int64_t waiters_next_deadline(const Server *server);
/* The clock is about to be set to this time, and some client is blocked. */
void waiters_pass_time(Server *server, int64_t until_ms);
void waiters_after_write(Server *server);
/* Before a command that has COMMAND_CONSUMERS, and before the keyspace is shown to anyone else. */
void waiters_before_consumers_command(Server *server);
void waiters_before_looking(Server *server);
/* Adds the keys that someone waits on, and those whose removal would end such a wait. */
void waiters_count_keys(const Waiters *waiters, size_t *keys, size_t *needing_key);
Waiters *waiters_new(void);
void waiters_free(Waiters *waiters);
