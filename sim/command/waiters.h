/* Blocked clients. When a key changes, its waiters are tried in the order they blocked; trying one
 * runs its whole command again, and that either replies or blocks once more. */
#pragma once

#include "command/call.h"

typedef struct {
    const Str *keys;
    size_t key_count;
    ValueType type;     /* it is tried only while the changed key holds this type */
    int64_t timeout_ms; /* 0 for none; now + timeout must not overflow */

    /* The rest is optional. */
    const Str *words; /* to run in place of the call's own, and as many */
    bool needs_key;   /* it is tried when the key goes or changes type too, so that it can fail */
    Str wish[2];      /* waiters for the same keys with the same wish get nothing if one does */
    /* What a try that got nothing at call->now_ms would have left behind, for a waiter spared one.
     */
    void (*spared)(Call *call);
} Wait;

/* Blocks the client in place of a reply. A timeout answers a nil array, and so does this inside a
 * transaction, at once. */
void call_block(Call *call, const Wait *wait);

void waiters_free(Waiters *waiters);

/* The key has something new for its waiters, or is gone. */
void waiters_signal(Server *server, Str key);
/* Signals the key once the time is past `at_ms`, unless its alarm is set earlier already.
 * `in_vain` promises that the caller will then get nothing, unless some data has changed. */
void waiters_set_alarm(Server *server, Str key, int64_t at_ms, bool in_vain);
/* The key is being removed, and its alarm goes with it. */
void waiters_cancel_alarm(Server *server, Str key);
/* Some data has changed. */
void waiters_stir(Waiters *waiters);
/* The clock is about to be set to this time. */
void waiters_pass_time(Server *server, int64_t until_ms);
/* Calls `spared` wherever that is owed. Whoever reads consumers' times does this first. */
void waiters_catch_up(Server *server);
/* The same, for whoever may remove consumers, or put another group in the place of theirs. */
void waiters_risk_consumers(Server *server);
/* The client stops waiting, with no reply. */
void waiters_remove(Client *client);

/* As server_poll and server_next_deadline. */
Client *waiters_poll(Server *server);
int64_t waiters_next_deadline(const Server *server);
