/* One Redis server: words and "now" in, replies and changes out. It has no clock and does no I/O.
 *
 * The caller sets the time, executes a command, then calls server_poll until it returns NULL. It
 * polls again whenever the time reaches server_next_deadline. */
#pragma once

#include "command/command.h"
#include "command/config.h"
#include "command/reply.h"
#include "command/script_listener.h"
#include "command/storage.h"
#include "model/change.h"

typedef struct Keyspace Keyspace;

/* Cheap, because an explorer makes thousands a second. */
Server *server_new(ChangeListener listener);
/* Its clients must have been freed. */
void server_free(Server *server);

/* The wall clock, in ms since 1970. It may step back. */
void server_set_time(Server *server, int64_t now_ms);

/* For looking, not for changing. */
Keyspace *server_keyspace(Server *server);
/* One stream, or NULL, for looking at after every step. It is right in all but the `seen_ms` of
 * consumers that are blocked, which server_keyspace takes the time to work out. */
Stream *server_stream(Server *server, Str key);

/* Whatever the client receives is appended to `inbox`, which the caller owns and empties. A
 * `restricted` client is refused the commands that reconfigure, save or flush the server. */
Client *client_new(Server *server, GString *inbox, bool restricted, void *owner);
/* As if its connection had closed: it stops waiting, and its transaction is forgotten. */
void client_free(Client *client);
void *client_owner(const Client *client);
bool client_is_blocked(const Client *client);
/* Whether it last blocked for a key, as opposed to the replica or the disk. */
bool client_waited_for_key(const Client *client);
/* Between MULTI and EXEC. */
bool client_in_transaction(const Client *client);
bool client_speaks_resp3(const Client *client);
/* As if it had begun with HELLO 3, which redis-cli -3 sends unseen. */
void client_set_resp3(Client *client);
/* It has sent QUIT or been killed. server_poll returns it once more, for the caller to free. */
bool client_is_closing(const Client *client);
/* Says where it connects from, for CLIENT LIST. */
void client_set_address(Client *client, const char *address);
/* The first client that gave itself this name with CLIENT SETNAME, or NULL. */
Client *server_find_client(const Server *server, const char *name);

/* Runs one command of at least one word, for a client that is not blocked. It either appends the
 * reply to the inbox or blocks the client. The words need not outlive the call. Returns whether the
 * command changed any data, pending lists and group positions included. */
bool server_execute(Client *client, const Str *words, size_t count);

/* Serves or times out one blocked client, or finds one that was sent a published message, and
 * returns it with its inbox filled. NULL when nothing is left to do. Between two calls it is safe
 * to free clients and to execute commands. */
Client *server_poll(Server *server);

/* A quick look: if not, server_poll would do nothing. */
bool server_has_work(const Server *server);

/* The earliest wall time at which server_poll will have work or the replica must be told of an
 * expired key, or INT64_MAX. */
int64_t server_next_deadline(const Server *server);

/* The text of the script that has this SHA-1; empty if the server knows none. */
Str server_script(const Server *server, Str sha);
void server_listen_to_scripts(Server *server, ScriptListener listener);

/* Has it keep INFO's counts of commands and errors. Otherwise it starts at the first INFO. */
void server_keep_statistics(Server *server);

/* Gives the server a disk. */
void server_attach(Server *server, Storage storage);
/* Gives it a replica. The link stays the caller's, who keeps it up to date. */
void server_attach_replica(Server *server, const ReplicaLink *replica);
/* How many bytes it has logged: see command/log.h. A replica that is promoted counts on. */
uint64_t server_offset(const Server *server);
void server_set_offset(Server *server, uint64_t offset);
/* The replica or the disk has got further, so server_poll looks at who is in WAIT or WAITAOF. */
void server_confirm(Server *server);
const Config *server_config(const Server *server);
/* How many commands have changed data. */
uint64_t server_changes(const Server *server);
/* Changes since server_note_snapshot, as Redis counts them: an XACK of three entries is three. */
uint64_t server_unsaved_changes(const Server *server);
void server_note_snapshot(Server *server);

/* Starting from what was stored: load, replay each logged command, then resume. Nobody hears of the
 * changes in between, and no key expires. The snapshot may be NULL. */
void server_load(Server *server, const Keyspace *snapshot, const Config *config);
void server_replay(Server *server, const Str *words, size_t count, int64_t at_ms);
void server_resume(Server *server, const Config *config);
