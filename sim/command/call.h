/* What a handler works with. A handler parses its words, calls the model, and appends one reply to
 * `out`, or blocks. It checks everything before it changes anything.
 *
 * The helpers that return bool have already replied with the error when they return false. */
#pragma once

#include "command/log.h"
#include "command/state.h"
#include "command/table.h"

#define ERROR_SYNTAX "ERR syntax error"
#define ERROR_NOT_INTEGER "ERR value is not an integer or out of range"
#define ERROR_NO_KEY "ERR no such key"
#define ERROR_WRONG_TYPE "WRONGTYPE Operation against a key holding the wrong kind of value"

/* These reply with an error and return false. */
bool call_fail(Call *call, const char *error);
bool call_fail_arity(Call *call);
/* For a subcommand whose options make no sense. */
bool call_fail_subcommand(Call *call);

/* Word `index` as an integer. The error is ERROR_NOT_INTEGER, or the one given. */
bool call_int(Call *call, size_t index, int64_t *value);
bool call_int_or(Call *call, size_t index, int64_t *value, const char *error);
/* Word `index` as a time to block for. */
bool call_timeout(Call *call, size_t index, int64_t *ms);

/* Sets *value to the key's, or to NULL if there is none. Fails if it has another type. */
bool call_find(Call *call, Str key, ValueType type, Value **value);
/* Gives the key this object, in place of any value and expiry it had, and wakes whoever waits for
 * it. This and call_delete include call_changed. */
Value *call_put(Call *call, Str key, ValueType type, void *object);
void call_delete(Call *call, Value *value);
/* What call_put does once the value is in place. */
void call_created(Call *call, const Value *value);
/* The key's value has been changed in place: trips WATCH and sets `wrote`. */
void call_changed(Call *call, Str key);

/* Towards a save point, a command that wrote is one change, unless its handler says here how many
 * Redis counts: mostly one for each key, element or entry. */
static inline void call_count_changes(Call *call, uint64_t count) {
    call->server->unsaved_changes += count;
    call->counted = true;
}

/* Removes a key, whether a command or the clock is the cause. */
void server_delete(Server *server, Value *value);
/* Removes a value to make way for another under the same key, which keeps its alarm. */
void server_displace(Server *server, Value *value);
